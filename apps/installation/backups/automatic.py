"""The backups that Torikumi makes by itself: a laptop's during events, and one before each upgrade."""

import logging
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Count, Max

from apps.events.models import Event, LogEntry
from apps.infra import disk
from apps.installation.backups import archive, rows
from apps.pairings.models import Round

KEPT_NEWEST, KEPT_DAYS, KEPT_UPGRADES = 20, 14, 5
SECONDS_BETWEEN_ROUNDS = 300  # for results in mid-round, and for tables that have no rounds
SECONDS_AFTER_FAILURE = 30

_AUTOMATIC, _BEFORE_UPGRADE = "auto", "before-upgrade"
_REST_FACTOR = 10  # so that backing up takes a tenth of the time at most, however large the data
_ABANDONED_SECONDS = 3600

logger = logging.getLogger(__name__)
_failure = ""


def last_failure() -> str:
    """Empty once a backup has worked. It is held in memory, since the disk may be what failed."""
    return _failure


def is_laptop() -> bool:
    return connection.vendor == "sqlite"


def require_room() -> None:
    """For work in the background, which would otherwise fill the disk under a result that is being saved."""
    if not disk.has_room_for_copies():
        raise archive.BackupError(f"The disk has too little room to write in {archive.folder()}")


def back_up_before_upgrade() -> None:
    """Raises BackupError, since a migration cannot be reversed."""
    if not (applied := rows.applied_migrations()) or rows.known_migrations() <= applied:
        return
    _back_up(_BEFORE_UPGRADE)
    files = _files_of(_BEFORE_UPGRADE)
    # An upgrade that fails halfway is tried at every start, and must not push out the way back.
    earlier = [file for file in files if archive.manifest_of(file).get("migrations") != len(applied)]
    _delete([file for file in files[:-KEPT_UPGRADES] if file not in earlier[-1:]])


class _Marks(NamedTuple):
    rounds: tuple[Any, ...]
    last_write: int | None

    @classmethod
    def read(cls) -> "_Marks":
        # With counts, since the latest time stays as it is after the clock is set back.
        rounds = Round.objects.aggregate(
            *(of(at) for at in ("published_at", "closed_at") for of in (Max, Count))
        )
        events = Event.objects.aggregate(Max("finished_at"), Count("finished_at"))
        return cls((*rounds.values(), *events.values()), LogEntry.objects.aggregate(id=Max("id"))["id"])


class Schedule:
    """Looks at the database and not at requests, so that no write waits and a burst makes one backup."""

    def __init__(self) -> None:
        self._made_at = self._rest_until = time.monotonic()
        self._saved = _Marks((None, 0) * 3, None)
        marks, files = _Marks.read(), _files_of(_AUTOMATIC)
        if files and archive.manifest_of(files[-1]).get("last_write") == marks.last_write:
            self._saved = marks

    def back_up_if_due(self) -> None:
        global _failure
        if (started := time.monotonic()) < self._rest_until or (marks := _Marks.read()) == self._saved:
            return
        if marks.rounds == self._saved.rounds and started < self._made_at + SECONDS_BETWEEN_ROUNDS:
            return
        try:
            require_room()
            _back_up(_AUTOMATIC, last_write=marks.last_write)
        except archive.BackupError as error:  # the event goes on
            logger.error("%s", error)
            _failure, self._rest_until = str(error), started + SECONDS_AFTER_FAILURE
            return
        _failure = ""
        self._saved, self._made_at = marks, started
        self._rest_until = started + _REST_FACTOR * (time.monotonic() - started)
        _delete(outdated(_files_of(_AUTOMATIC)))


def outdated(files: list[Path]) -> list[Path]:
    """`files` are automatic backups, oldest first."""
    last_of_day = {_day_of(file): file for file in files}
    kept = {*files[-KEPT_NEWEST:], *list(last_of_day.values())[-KEPT_DAYS:]}
    return [file for file in files if file not in kept]


def _day_of(file: Path) -> str:
    """Not by the name alone: after a clock that was far ahead, every name has that one day."""
    return str(archive.manifest_of(file).get("made_at", ""))[:10].replace("-", "") or file.name.split("-")[1]


def _back_up(kind: str, **notes: object) -> None:
    delete_abandoned_drafts()
    archive.write_backup(archive.new_path(kind), **notes)


def _files_of(kind: str) -> list[Path]:
    return sorted(archive.folder().glob(f"{kind}-{'[0-9]' * 8}-{'[0-9]' * 6}-{'[0-9]' * 6}.zip"))


def _delete(files: list[Path]) -> None:
    for file in files:
        with suppress(OSError):  # Windows refuses while someone copies it; the next backup tries again
            file.unlink()


def delete_abandoned_drafts(older_than: float = _ABANDONED_SECONDS) -> None:
    drafts = f"{archive.DRAFT_PREFIX}*"
    with suppress(OSError):
        for draft in (*archive.folder().glob(drafts), *archive.folder().parent.glob(drafts)):
            if abs(time.time() - draft.stat().st_mtime) >= older_than:
                (shutil.rmtree if draft.is_dir() else Path.unlink)(draft)
