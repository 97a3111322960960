"""The state of the database, the broker, the workers and the disk. docs/server/operations.md says more."""

import socket
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache

import redis
from django.conf import settings
from django.db import Error, connection

from apps.infra.disk import is_full, is_low

OK, LOW, DOWN, UNUSED = "ok", "low", "down", "unused"
BEAT_SECONDS = 5
_BEAT_LASTS_SECONDS = 20
_ANY_WORKER = "torikumi:worker"


def database() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error:
        return DOWN
    return OK


def broker() -> str:
    return _ask_broker(lambda client: client.ping())


def worker() -> str:
    """By its mark in Redis. Asking the workers would make each check wait for their answers."""
    return _ask_broker(lambda client: client.exists(_ANY_WORKER))


def local_worker() -> str:
    return _ask_broker(lambda client: client.exists(_own_mark()))


def disk() -> str:
    try:
        return DOWN if is_full() else LOW if is_low() else OK
    except OSError:  # the data folder is gone
        return DOWN


PARTS = {"database": database, "broker": broker, "worker": worker, "disk": disk}


def check(parts: Iterable[str]) -> dict[str, str]:
    return {part: PARTS[part]() for part in parts}


def beat() -> None:
    with suppress(redis.RedisError):
        for mark in (_ANY_WORKER, _own_mark()):
            broker_client().set(mark, 1, ex=_BEAT_LASTS_SECONDS)


def broker_client() -> redis.Redis:
    return redis_client(settings.CELERY_BROKER_URL)


def _own_mark() -> str:
    return f"{_ANY_WORKER}:{socket.gethostname()}"


def _ask_broker(question: Callable[[redis.Redis], object]) -> str:
    if not settings.CELERY_BROKER_URL:
        return UNUSED
    try:
        return OK if question(broker_client()) else DOWN
    except redis.RedisError:
        return DOWN


@cache
def redis_client(url: str) -> redis.Redis:
    return redis.Redis.from_url(url, socket_connect_timeout=1, socket_timeout=1, retry=None)
