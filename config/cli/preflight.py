"""Tries the settings at the start, so that a wrong one is named then and not in the first round."""

import logging

import redis
from django.conf import settings
from django.db import connection

from config import environment, health
from config.cli.output import fail
from config.redaction import redact

_SHORTEST_KEY = 50  # as Django's own check asks

logger = logging.getLogger("torikumi")


def require_database() -> None:
    if not environment.text("DATABASE_URL"):
        return
    try:
        connection.ensure_connection()
    except Exception as error:  # the address's options reach the driver, which can object in any way
        fail(f"DATABASE_URL: The database cannot be opened: {_first_line(error)}")


def check_broker() -> None:
    """One that is down stops nothing, since the web process can do its work."""
    if not settings.CELERY_BROKER_URL:
        return
    try:
        health.broker_client().ping()
    except (redis.AuthenticationError, redis.ResponseError, TypeError, ValueError) as error:
        fail(f"REDIS_URL: Redis cannot be used: {_first_line(error)}")
    except redis.RedisError as error:
        logger.warning("REDIS_URL: Redis cannot be reached yet: %s", _first_line(error))


def warn_of_doubts() -> None:
    text = environment.text
    for name in environment.unknown_names():
        logger.warning("%s is not a setting of Torikumi, and is ignored.", name)
    if 0 < len(text("TORIKUMI_SECRET_KEY")) < _SHORTEST_KEY:
        logger.warning("TORIKUMI_SECRET_KEY signs every link. Use %s random characters.", _SHORTEST_KEY)
    if text("REDIS_URL") and not text("DATABASE_URL"):
        logger.warning("REDIS_URL is set without DATABASE_URL, so no worker can take its jobs.")
    if text("EMAIL_FROM") and not text("EMAIL_URL"):
        logger.warning("EMAIL_FROM is set without EMAIL_URL, so no mail is sent.")


def _first_line(error: Exception) -> str:
    return redact(" ".join(str(error).partition("\n")[0].split()))
