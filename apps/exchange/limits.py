"""How large an imported file may be. docs/programming/event-file.md has the measurements."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock
from typing import NamedTuple

from django.utils.translation import gettext

from apps.infra.errors import Invalid, Refusal

MAX_BYTES = 96 * 1024**2

# Parsed, "[]," takes 20 times its size. A unit of weight takes up to about 40 bytes, whatever the JSON holds.
_WEIGHTS = {b",": 1, b'"': 1, b":": 1, b"[": 3, b"{": 3}
_PATIENCE_SECONDS = 5

_importing = Lock()


class Busy(Refusal):
    code = "import_running"


class Limit(NamedTuple):
    most_bytes: int
    most_weight: int

    def admits(self, content: bytes) -> bool:
        """Judges JSON without parsing it."""
        weights = (content.count(mark) * weight for mark, weight in _WEIGHTS.items())
        return len(content) <= self.most_bytes and sum(weights) <= self.most_weight

    def require(self, content: bytes) -> None:
        if not self.admits(content):
            text = gettext("The file is too large to import: over %(most)s MB unpacked, or too many values.")
            raise Invalid(text % {"most": self.most_bytes // 1024**2})


EVENT_FILE = Limit(MAX_BYTES, 25_000_000)
# `torikumi import` holds up no server, and must open the largest file that any release wrote.
LOCAL_EVENT_FILE = Limit(128 * 1024**2, 100_000_000)
RESULTS_FILE = Limit(MAX_BYTES // 2, 12_000_000)


@contextmanager
def one_import_at_a_time() -> Iterator[None]:
    """In this process, or files that each fit in memory could fill it together."""
    if not _importing.acquire(timeout=_PATIENCE_SECONDS):
        raise Busy(gettext("Another file is being imported. Nothing was saved. Try again in a minute."))
    try:
        yield
    finally:
        _importing.release()
