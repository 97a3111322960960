"""Sends tasks to the workers, where there are any."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor

from django.conf import settings
from django.db import connection
from django.utils.module_loading import autodiscover_modules
from kombu.exceptions import OperationalError
from redis import RedisError

from apps.infra.celery import app

PAIR_ROUND = "torikumi.pair_round"
REFRESH_STANDINGS = "torikumi.refresh_standings"
SEND_EMAILS = "torikumi.send_letters"
SEND_PUSH = "torikumi.push_news"

_SLOW_SECONDS, _REST_SECONDS = 1, 15

logger = logging.getLogger(__name__)
background = ThreadPoolExecutor(1, "background")
_resting_until: dict[str, float] = {}  # by address: a broker that hangs makes one request wait, not each


def is_set_up() -> bool:
    return bool(settings.CELERY_BROKER_URL)


def send(task: str, row_id: int, delay: float | None = None) -> bool:
    """False where there is no broker, or it cannot be reached."""
    started = time.monotonic()
    if not is_set_up() or started < _resting_until.get(settings.CELERY_BROKER_URL, 0):
        return False
    try:
        # No retries: someone is waiting, and the caller can do the work itself.
        with app.connection_for_write(
            settings.CELERY_BROKER_URL, transport_options={"max_retries": 0}
        ) as link:
            app.send_task(task, args=[row_id], countdown=delay, connection=link, ignore_result=True)
    except (OperationalError, RedisError, OSError) as error:  # Redis's own, where it is full or read-only
        logger.warning("The broker cannot be reached: %s", error)
        if time.monotonic() - started > _SLOW_SECONDS:
            _resting_until[settings.CELERY_BROKER_URL] = time.monotonic() + _REST_SECONDS
        return False
    return True


def send_or_start(task: str, row_id: int) -> None:
    """For work that waits on another machine, and that nobody should wait for."""
    if not send(task, row_id):
        background.submit(_run_here, task, row_id)


def _run_here(task: str, row_id: int) -> None:
    autodiscover_modules("tasks")
    try:
        app.tasks[task](row_id)
    except Exception as error:
        logger.warning("%s did not finish: %r", task, error)
    finally:
        connection.close()
