"""Tries the settings at the start, so that a wrong one is named then and not in the first round."""

import logging
from contextlib import suppress

import redis
from django.conf import settings
from django.core import signing
from django.db import DatabaseError, connection

from apps.infra import health
from config import environment
from config.cli.output import fail
from config.redaction import redact

_SHORTEST_KEY = 50  # as Django's own check asks
_SESSIONS_TRIED = 20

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


def print_warnings() -> None:
    text = environment.text
    for name in environment.unknown_names():
        logger.warning("%s is not a setting of Torikumi, and is ignored.", name)
    if 0 < len(text("TORIKUMI_SECRET_KEY")) < _SHORTEST_KEY:
        logger.warning("TORIKUMI_SECRET_KEY signs every link. Use %s random characters.", _SHORTEST_KEY)
    if text("REDIS_URL") and not text("DATABASE_URL"):
        logger.warning("REDIS_URL is set without DATABASE_URL, so no worker can take its jobs.")
    if text("EMAIL_FROM") and not text("EMAIL_URL"):
        logger.warning("EMAIL_FROM is set without EMAIL_URL, so no mail is sent.")
    if health.disk() != health.OK:
        logger.warning("The disk that holds %s is full, or nearly. Make room on it.", settings.DATA_DIR)


def warn_of_another_key() -> None:
    if doubt := secret_key_warning():
        logger.warning("%s The private links given out so far will not open.", doubt)


def secret_key_warning() -> str:
    """Postgres does not live beside its key, and a wrong data folder makes a new one. Sign-ins show that."""
    from django.contrib.sessions.backends.db import SessionStore
    from django.contrib.sessions.models import Session

    newest = Session.objects.order_by("-expire_date").values_list("session_data", flat=True)
    try:
        signed = list(newest[:_SESSIONS_TRIED])
    except DatabaseError:  # not migrated yet
        return ""
    for value in signed:
        with suppress(signing.BadSignature):
            signing.TimestampSigner(salt=SessionStore().key_salt).unsign(value)
            return ""
    key = (
        "TORIKUMI_SECRET_KEY"
        if environment.text("TORIKUMI_SECRET_KEY")
        else f"The key in {settings.DATA_DIR}"
    )
    advice = "Use the server's own --data-dir or TORIKUMI_SECRET_KEY."
    return f"{key} is not the one that this database was used with. {advice}" if signed else ""


def _first_line(error: Exception) -> str:
    return redact(" ".join(str(error).partition("\n")[0].split()))
