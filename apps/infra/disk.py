"""Trouble with the disk that holds the data."""

import errno
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

MEGABYTE = 1024**2

_LOW_BYTES = 100 * MEGABYTE
_COPIES = 3  # of the database, for which a backup or an erasure needs room
_REFUSAL_LASTS_SECONDS = 60
_POSTGRES_DISK_FULL = "53100"

_refused_at: float | None = None


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def database_bytes() -> int:
    """In the data folder, so 0 on Postgres."""
    with suppress(OSError):
        if connection.vendor == "sqlite":
            return Path(connection.settings_dict["NAME"]).stat().st_size
    return 0


def has_room_for_copies() -> bool:
    """Without taking the last of it from the event's own writes."""
    return free_bytes() >= _COPIES * database_bytes() + 10 * MEGABYTE


def is_low() -> bool:
    return free_bytes() < _COPIES * database_bytes() + _LOW_BYTES


def is_full() -> bool:
    """Postgres's disk and a user's quota cannot be measured from here, so a refused write counts too."""
    is_recent = _refused_at is not None and time.monotonic() < _refused_at + _REFUSAL_LASTS_SECONDS
    return is_recent or free_bytes() < MEGABYTE


def is_lack_of_room(error: BaseException | None) -> bool:
    return any(
        _sqlite_code(cause) == sqlite3.SQLITE_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
        or getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        # SQLite has other words for it when it cannot make or grow the files beside the database.
        or (
            _sqlite_code(cause) in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and free_bytes() < MEGABYTE
        )
        for cause in _causes(error)
    )


def note_refused_write() -> None:
    global _refused_at
    _refused_at = time.monotonic()


@contextmanager
def skipping_if_full() -> Iterator[None]:
    """For a write that reading can do without. Inside a transaction, its failure is the transaction's."""
    try:
        yield
    except (DatabaseError, OSError) as error:
        if connection.in_atomic_block or not is_lack_of_room(error):
            raise
        note_refused_write()


def is_damage(error: BaseException) -> bool:
    damaged = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return any(_sqlite_code(cause) in damaged for cause in _causes(error))


def _sqlite_code(error: BaseException) -> int:
    """Without the detail that an extended code adds."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
