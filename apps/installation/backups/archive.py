"""The backup file: a zip of a manifest, the secret key, and every row in an SQLite file."""

import json
import os
import re
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.utils import timezone

from apps.infra import disk
from apps.installation.backups import rows
from apps.privacy.retention import erasure_mark

FORMAT = "torikumi-backup/1"
MANIFEST, KEY, DATABASE = "manifest.json", "secret-key", "torikumi.sqlite3"
DRAFT_PREFIX = ".unfinished-"
BEFORE_RESTORE = "before-restore"

_OWN_NAME = re.compile(r"(auto|before-upgrade|before-restore|torikumi)-[0-9]{8}-[0-9]{6}-[0-9]{6}")
_TIME_IN_A_NAME = "%Y%m%d-%H%M%S-%f"
_MAX_NOTE_BYTES = 65_536  # the manifest, and the key
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError)


class BackupError(Exception):
    """Its text is for whoever runs the installation."""


class UnusableBackup(BackupError):
    """The fault is in the file, so another try would not help."""


@dataclass(frozen=True)
class Backup:
    made_at: datetime
    secret_key: str
    database: Path
    migrations: set[rows.Migration]


def folder() -> Path:
    return Path(settings.DATA_DIR) / "backups"


def new_path(kind: str, at: datetime | None = None) -> Path:
    """Names of one kind sort in the order made. They hold the time in UTC, unless the clock went back."""
    at = at or max([timezone.now(), *(made + timedelta(microseconds=1) for made in _named_times(kind))])
    return folder() / f"{kind}-{at:{_TIME_IN_A_NAME}}.zip"


def _named_times(kind: str) -> Iterator[datetime]:
    for file in folder().glob(f"{kind}-*"):
        with suppress(ValueError):
            yield datetime.strptime(file.stem.removeprefix(f"{kind}-"), _TIME_IN_A_NAME).replace(tzinfo=UTC)


def stored_files() -> list[Path]:
    """Every backup in the data folder, oldest first, and any that is too damaged to say what it is."""
    found = {*folder().glob("*.zip"), *folder().glob(f"{BEFORE_RESTORE}-*"), *folder().parent.glob("*.zip")}
    made_at = {file: str(manifest_of(file).get("made_at", "")) for file in found}
    own = {file for file in found if _OWN_NAME.match(file.name)}
    # By the time in the name where there is one, which stays in order when the clock goes back.
    times = {file: re.sub(r"\D", "", file.name if file in own else made_at[file])[:20] for file in found}
    return sorted((file for file in found if file in own or made_at[file]), key=times.__getitem__)


def write_backup(target: Path, **notes: object) -> None:
    """Safe while the server runs. The file appears whole or not at all."""
    try:
        applied = rows.applied_migrations()
        manifest = notes | {
            "format": FORMAT,
            "version": version("torikumi"),
            "made_at": timezone.now().isoformat(),
            "migrations": len(applied),
            # Read before the rows, so that an erasure in between is made up for later.
            "erasures": erasure_mark() if applied == rows.known_migrations() else "",
        }
        with present_rows(None if _has_own_room() else target.parent) as database:
            pack(target, manifest, settings.SECRET_KEY, database)
    except (OSError, sqlite3.Error, DatabaseError, UnicodeDecodeError, rows.UnknownSchema) as error:
        raise BackupError(f"No backup was written to {target}: {cause_of(error)}") from error


def _has_own_room() -> bool:
    """If not, a backup to another disk must do all its work there."""
    return not disk.is_low() and os.access(settings.DATA_DIR, os.W_OK)


@contextmanager
def present_rows(within: Path | None = None) -> Iterator[Path]:
    with scratch_folder(within) as scratch:
        rows.take_snapshot(scratch / DATABASE)
        yield scratch / DATABASE


def pack(target: Path, manifest: dict[str, Any], key: str, database: Path) -> None:
    _require_intact(database)
    with replacing(target) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
        archive.writestr(KEY, key)
        archive.write(database, DATABASE, compresslevel=1)


def manifest_of(file: Path) -> dict[str, Any]:
    """Empty if the file is no backup, or cannot be read."""
    try:
        with zipfile.ZipFile(file) as archive:
            manifest = json.loads(_note(archive, MANIFEST))
        return manifest if manifest["format"].startswith("torikumi-backup/") else {}
    except (OSError, AttributeError, *_DAMAGE):
        return {}


@contextmanager
def read_backup(file: Path) -> Iterator[Backup]:
    """Unpacks and checks all of it, before anything else is touched."""
    with scratch_folder() as scratch:
        try:
            backup = _unpack(file, scratch)
        except OSError as error:
            raise BackupError(f"{file} cannot be read: {cause_of(error)}") from error
        except (*_DAMAGE, sqlite3.Error) as error:
            raise UnusableBackup(f"{file} is damaged: {cause_of(error)}. Try another backup.") from error
        yield backup


def _unpack(file: Path, scratch: Path) -> Backup:
    foreign = UnusableBackup(f"{file} is not a Torikumi backup. For one event's file, use `torikumi import`.")
    newer = UnusableBackup(f"{file} was made by a newer Torikumi. Upgrade this one, then restore it.")
    with file.open("rb") as stream:
        if stream.read(2) != b"PK":
            raise foreign
    with zipfile.ZipFile(file) as archive:
        manifest = json.loads(_note(archive, MANIFEST)) if MANIFEST in archive.namelist() else None
        if not isinstance(manifest, dict) or not str(manifest.get("format")).startswith("torikumi-backup/"):
            raise foreign
        if manifest["format"] != FORMAT:
            raise newer
        if archive.getinfo(DATABASE).file_size > shutil.disk_usage(scratch).free:
            raise BackupError(f"{folder()} has too little room to unpack {file}.")
        database, key = Path(archive.extract(DATABASE, scratch)), _note(archive, KEY)
    if not key.strip():
        raise ValueError("its key is empty")
    _require_intact(database)
    with closing(sqlite3.connect(database)) as source:
        migrations = set(source.execute("SELECT app, name FROM django_migrations"))
    if not migrations:
        raise ValueError("it names no version")
    if not migrations <= rows.known_migrations():
        raise newer
    return Backup(datetime.fromisoformat(manifest["made_at"]), key, database, migrations)


def _note(archive: zipfile.ZipFile, name: str) -> str:
    if archive.getinfo(name).file_size > _MAX_NOTE_BYTES:
        raise ValueError(f"{name} is too long")
    return archive.read(name).decode()


def _require_intact(database: Path) -> None:
    with closing(sqlite3.connect(database)) as source:
        (verdict,) = source.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(verdict)


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    """Beside the data, since the system's temporary folder may be small or shared."""
    if (within := within or folder()) == folder():
        within.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=DRAFT_PREFIX, dir=within, ignore_cleanup_errors=True) as name:
        yield Path(name)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Gives a draft that only its owner can read. It reaches the disk before it takes the target's place."""
    handle, name = tempfile.mkstemp(prefix=DRAFT_PREFIX, dir=target.parent)
    os.close(handle)
    draft = Path(name)
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def cause_of(error: Exception) -> str:
    return " ".join(str(getattr(error, "strerror", None) or error).split()).rstrip(".")
