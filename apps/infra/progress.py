"""Progress of long work, for whoever waits. It is cached, since the work may hold the database lock."""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import NamedTuple, TypeVar

from django.conf import settings
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from redis import RedisError

_KEPT_SECONDS = 600
_SECONDS_BETWEEN_COUNTS = 0.2

T = TypeVar("T")


class Phase(TextChoices):
    READING = "reading", _("Reading…")
    CHECKING = "checking", _("Checking…")
    PAIRING = "pairing", _("Pairing, and checking the tables…")
    SAVING = "saving", _("Saving…")
    WRITING = "writing", _("Making the file…")


class ProgressState(NamedTuple):
    phase: Phase
    number: int  # of the phase, from 1
    phases: int
    done: int = 0
    total: int = 0  # 0 where the phase has nothing to count
    has_ended: bool = False

    @property
    def share(self) -> float:
        within = min(1, self.done / self.total) if self.total else 0
        return 1 if self.has_ended else (self.number - 1 + within) / self.phases

    @property
    def text(self) -> str:
        place = f"({self.number}/{self.phases}) " if self.phases > 1 else ""
        count = f" {self.done:,} / {self.total:,}" if self.total else ""
        return f"{place}{self.phase.label}{count}"


class _Tracker:
    def __init__(self, key: str, phases: Sequence[Phase]) -> None:
        self._key, self._phases = key, phases
        self._is_heard, self._published_at = True, 0.0
        self.state = ProgressState(phases[0], 1, len(phases))

    def note(self, phase: Phase, done: int, total: int) -> None:
        """Shared code names phases that this work does not have, or has left behind."""
        if phase not in self._phases[self.state.number - 1 :]:
            return
        has_changed = phase is not self.state.phase or total != self.state.total
        self.state = ProgressState(phase, self._phases.index(phase) + 1, len(self._phases), done, total)
        if has_changed or time.monotonic() - self._published_at >= _SECONDS_BETWEEN_COUNTS:
            self.publish()

    def publish(self) -> None:
        self._published_at = time.monotonic()
        try:
            if self._is_heard:
                _store(settings.CELERY_BROKER_URL).set(self._key, self.state, _KEPT_SECONDS)
        except RedisError:
            self._is_heard = False  # the work matters more, and must not wait for Redis again


_running: ContextVar[tuple[_Tracker, ...]] = ContextVar("meters", default=())


@contextmanager
def tracking_progress(key: str, *phases: Phase) -> Iterator[None]:
    """Within it, `note` and `counting` can be followed from any process by `reading_of(key)`."""
    tracker = _Tracker(key, phases)
    tracker.publish()
    before = _running.set((*_running.get(), tracker))
    try:
        yield
    finally:
        _running.reset(before)
        tracker.state = tracker.state._replace(has_ended=True)
        tracker.publish()


def note(phase: Phase, done: int = 0, total: int = 0) -> None:
    for tracker in _running.get():
        tracker.note(phase, done, total)


def counting(phase: Phase, items: Collection[T]) -> Iterator[T]:
    for done, item in enumerate(items):
        note(phase, done, len(items))
        yield item


def reading_of(key: str) -> ProgressState | None:
    with suppress(RedisError):
        return _store(settings.CELERY_BROKER_URL).get(key)  # type: ignore[no-any-return]
    return None


@cache
def _store(redis_url: str) -> BaseCache:
    if not redis_url:
        return LocMemCache("meters", {})
    patience = {"socket_connect_timeout": 1, "socket_timeout": 1}
    return RedisCache(redis_url, {"KEY_PREFIX": "torikumi:meter", "OPTIONS": patience})
