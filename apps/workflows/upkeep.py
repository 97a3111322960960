"""What a web process does between requests, so that nothing waits for a person to notice a fault."""

import logging
import time
from collections.abc import Callable
from threading import Thread

from django.db import Error as DatabaseError
from django.db import close_old_connections

from apps.pairings.jobs import take_up_lost_jobs
from apps.players.letters import resume_letters
from apps.workflows.backups import automatic
from apps.workflows.privacy.holds import forget_what_has_lapsed

# Each with the seconds between its turns. Redis keeps nothing, so whatever was queued there may be lost.
_CHORES: list[tuple[Callable[[], object], float]] = [
    (take_up_lost_jobs, 1),
    (resume_letters, 300),
    (forget_what_has_lapsed, 600),
]
_BACKUP_SECONDS = 1

logger = logging.getLogger(__name__)


def start() -> None:
    backups = [(automatic.Schedule().back_up_if_due, _BACKUP_SECONDS)] if automatic.is_laptop() else []
    for chore, seconds in (*_CHORES, *backups):
        Thread(target=_repeat, args=(chore, seconds), name=chore.__name__, daemon=True).start()


def _repeat(chore: Callable[[], object], seconds: float) -> None:
    while True:
        time.sleep(seconds)
        try:
            close_old_connections()  # as before a request, so that a broken one is replaced
            chore()
        except DatabaseError as error:
            logger.warning("%s has to wait for the database: %s", chore.__name__, error)
        except Exception:
            logger.exception("%s failed", chore.__name__)
