"""Sends tasks to the workers, where there are any."""

import logging

from django.conf import settings
from kombu.exceptions import OperationalError

from config.celery import app

PAIR_ROUND = "torikumi.pair_round"
REFRESH_STANDINGS = "torikumi.refresh_standings"

logger = logging.getLogger(__name__)


def is_set_up() -> bool:
    return bool(settings.CELERY_BROKER_URL)


def send(task: str, row_id: int, delay: float | None = None) -> bool:
    """False where there is no broker, or it cannot be reached."""
    if not is_set_up():
        return False
    try:
        # No retries: someone is waiting, and the caller can do the work itself.
        with app.connection_for_write(
            settings.CELERY_BROKER_URL, transport_options={"max_retries": 0}
        ) as link:
            app.send_task(task, args=[row_id], countdown=delay, connection=link, ignore_result=True)
    except OperationalError as error:
        logger.warning("The broker cannot be reached: %s", error)
        return False
    return True
