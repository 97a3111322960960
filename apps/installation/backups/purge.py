"""Takes erased data out of the data folder's files: SQLite's log and free pages, and the backups (§8.8)."""

import logging
import sqlite3
import time
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from apps.accounts.models import Organization
from apps.infra.database_pair import DatabasePair, opened_pair
from apps.installation.backups import archive, automatic, rows
from apps.privacy.erase_in_backup import erase_in_backup
from apps.privacy.retention import erasure_mark

SECONDS_AFTER_FAILURE = 300

_PURGED = "purged"  # a file with the erasure mark at which the database was last rebuilt
_WAIT_SECONDS = 0.5  # for readers. Writers wait meanwhile
_FAILURES = (archive.BackupError, OSError, sqlite3.Error, DatabaseError, rows.UnknownSchema, ValueError)

logger = logging.getLogger(__name__)
_failed_at: dict[Path, float] = {}


def is_incomplete() -> bool:
    return bool(_failed_at)


def is_one_installation(pair: DatabasePair) -> bool:
    return bool(pair.both(Organization))


def purge_erased_data() -> None:
    """Each file says which erasures it has had, so work that is cut short is taken up again."""
    if not (mark := erasure_mark()):
        return
    automatic.delete_abandoned_drafts()
    files = [file for file in archive.stored_files() if archive.manifest_of(file).get("erasures") != mark]
    note = Path(settings.DATA_DIR) / _PURGED
    if automatic.is_laptop() and not (note.exists() and note.read_text() == mark):
        files.insert(0, Path(connection.settings_dict["NAME"]))
    for file in set(_failed_at) - set(files):
        del _failed_at[file]
    now = time.monotonic()
    if not (due := [f for f in files if f not in _failed_at or now >= _failed_at[f] + SECONDS_AFTER_FAILURE]):
        return
    with ExitStack() as stack:
        present = cache(lambda: stack.enter_context(archive.present_rows()))
        for file in due:
            try:
                automatic.require_room()
                if file != Path(connection.settings_dict["NAME"]):
                    _purge_backup(file, present(), mark)
                elif _rebuild(file):
                    note.write_text(mark)
                _failed_at.pop(file, None)
            except _FAILURES as error:
                logger.error("Erased data may still be in %s: %s", file, archive.cause_of(error))
                _failed_at[file] = time.monotonic()


def _rebuild(database: Path) -> bool:
    """False if a reader or a writer was in the way."""
    with closing(sqlite3.connect(database, timeout=_WAIT_SECONDS, isolation_level=None)) as own:
        try:
            if own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                return False
            own.execute("VACUUM")
            return not own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False


def _purge_backup(file: Path, present: Path, mark: str) -> None:
    if file.is_dir():
        raise archive.BackupError("it is a damaged database. Delete it once you no longer need it")
    if not file.exists():  # a newer backup has pushed it out
        return
    with archive.read_backup(file) as backup:
        with opened_pair(backup.database, present) as pair:
            if is_one_installation(pair):
                erase_in_backup(pair)
        with closing(sqlite3.connect(backup.database)) as edited:
            edited.execute("VACUUM INTO ?", [str(clean := backup.database.with_name("clean"))])
        if manifest := archive.manifest_of(file):
            archive.pack(file, manifest | {"erasures": mark}, backup.secret_key, clean)
