"""Finds the names that a mistyped or shortened one may stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Generic, TypeVar

from apps.rules.decks.names import loose_key

T = TypeVar("T")

_SHORTLIST = 25
_LEAST_LIKENESS = 0.6
_LONGEST_COMPARED = 60  # comparing takes time by the square of the length


class Spellings(Generic[T]):
    def __init__(self, spellings: Iterable[tuple[str, T]]) -> None:
        self._spelt = [(loose_key(text)[:_LONGEST_COMPARED], meant) for text, meant in spellings]
        self._holding: dict[str, list[int]] = defaultdict(list)
        for at, (key, _) in enumerate(self._spelt):
            for piece in _pieces(key):
                self._holding[piece].append(at)

    def like(self, typed: str) -> list[T]:
        """The likeliest first. Only the names that share most pieces with it are compared in full."""
        wanted = loose_key(typed)[:_LONGEST_COMPARED]
        shared: Counter[int] = Counter()
        for piece in _pieces(wanted):
            shared.update(self._holding.get(piece, ()))
        shortlist = sorted(shared, key=lambda at: (-shared[at], len(self._spelt[at][0]), at))[:_SHORTLIST]
        scores = {at: _likeness(wanted, self._spelt[at][0]) for at in shortlist}
        enough = max(_LEAST_LIKENESS, max(scores.values(), default=0) - 0.2)
        ranked = sorted(scores, key=lambda at: -scores[at])
        return [self._spelt[at][1] for at in ranked if scores[at] >= enough]


def _pieces(key: str) -> set[str]:
    """Pairs of letters, and each kana or kanji, since one of those says as much as a pair."""
    started = f"^{key}"
    return {started[at : at + 2] for at in range(len(key))} | {char for char in key if not char.isascii()}


def _likeness(wanted: str, key: str) -> float:
    ratio = SequenceMatcher(None, wanted, key, autojunk=False).ratio()
    if wanted in key or (len(key) > 1 and key in wanted):
        return 0.7 + 0.05 * key.startswith(wanted) + 0.25 * ratio
    one_kanji_off = len(wanted) == len(key) == 2 and ratio > 0 and not key.isascii()
    return max(ratio, _LEAST_LIKENESS * (one_kanji_off or _abbreviates(wanted, key)))


def _abbreviates(short: str, name: str) -> bool:
    """As players shorten a name: its first letter, and some of the rest in order."""
    rest = iter(name)
    return short[:1] == name[:1] and all(letter in rest for letter in short)
