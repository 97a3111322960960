"""Looks at the data before a command uses it, so that a fault is named and nothing is built on top of it."""

import os
import tempfile
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection

from apps.infra import disk
from apps.installation.backups import archive, rows
from apps.installation.backups.automatic import is_laptop
from config.cli.output import fail


def require_writable_folder() -> None:
    """SQLite would open read-only without a word, and then fail at every write."""
    advice = "Give this user the right to write there, or copy the data folder and use --data-dir."
    try:
        tempfile.TemporaryFile(dir=settings.DATA_DIR).close()
    except OSError as error:
        if not disk.is_lack_of_room(error):  # reading goes on
            fail(f"The data folder {settings.DATA_DIR} is read-only: {archive.cause_of(error)}. {advice}")
    for file in _sqlite_files():
        if not os.access(file, os.R_OK | os.W_OK):
            fail(f"{file} is read-only. {advice}")


def require_sound_database() -> None:
    # Not by opening it: SQLite deletes the log beside an empty file.
    is_absent = is_laptop() and not disk.database_bytes()
    if is_laptop() and not is_absent:
        _require_intact()
    # Otherwise a lost database would look like a first start, and new backups would push out the old.
    if (is_absent or not rows.applied_migrations()) and archive.stored_files():
        fail(
            f"The database is missing or empty, but {settings.DATA_DIR} has backups. {_restore_advice()} "
            "To start a new installation instead, move the backups away, or use another --data-dir."
        )


def _require_intact() -> None:
    try:
        with connection.cursor() as cursor:
            (verdict,) = cursor.execute("PRAGMA quick_check(1)").fetchone()
    except UnicodeDecodeError:  # SQLite's message quotes the damage
        verdict = "its schema cannot be read"
    except DatabaseError as error:
        if not disk.is_damage(error):
            raise
        verdict = str(error)
    if verdict != "ok":
        file, said = connection.settings_dict["NAME"], " ".join(verdict.split())
        fail(f"The database {file} is damaged: {said}. {_restore_advice()} The damaged file will be kept.")


def _restore_advice() -> str:
    sound = [file for file in archive.stored_files() if archive.manifest_of(file)]
    newest = f" The newest here is {sound[-1]}." if sound else ""
    return f"Put a backup in its place with `torikumi restore`.{newest}"


def _sqlite_files() -> list[Path]:
    parts = (Path(f"{connection.settings_dict['NAME']}{part}") for part in ("", "-wal", "-shm"))
    return [part for part in parts if is_laptop() and part.exists()]
