"""Hints that an event has changed. They only hasten the live lane, which polls the revisions anyway."""

import logging
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import redis
from django.conf import settings

from apps.infra.health import redis_client

CHANNEL = "torikumi:changed"
PROCESS = secrets.token_hex(8)  # lets a process pass over its own hints

watchers: set[Callable[[int], None]] = set()

logger = logging.getLogger(__name__)
_publisher = ThreadPoolExecutor(1, "hints")  # so that no write waits for Redis


def tell(event_id: int) -> None:
    for watcher in list(watchers):
        watcher(event_id)
    if settings.CELERY_BROKER_URL:
        _publisher.submit(_publish, settings.CELERY_BROKER_URL, event_id)


def _publish(url: str, event_id: int) -> None:
    try:
        redis_client(url).publish(CHANNEL, f"{PROCESS} {event_id}")
    except redis.RedisError as error:
        logger.info("A hint was not sent: %s", error)
