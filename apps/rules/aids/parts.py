"""What a game's reference and table counter are made of. Every text is an untranslated message."""

from dataclasses import dataclass
from typing import NamedTuple

from apps.rules.errors import RulesError, gettext_noop

LARGEST_COUNT = 99_999


class Line(NamedTuple):
    text: str
    term: str = ""
    clause: str = ""  # of the source, where it numbers them


@dataclass(frozen=True)
class Reference:
    source: str
    gaps: str  # what the source does not give
    set_up: tuple[Line, ...]
    turn: tuple[Line, ...]
    ways_to_win: tuple[Line, ...]
    terms: tuple[Line, ...]


@dataclass(frozen=True)
class Gauge:
    """A number that each player, or one side, keeps."""

    key: str
    name: str
    start: int | None = 0  # None: the players set it before each game
    side: str = ""
    steps: tuple[int, ...] = (1,)  # a pair of − and + buttons for each; with none, only moves change it
    out_of: int | str | None = None  # a number or another gauge, shown as in 3 / 7
    may_be_negative: bool = False
    is_shown: bool = True


@dataclass(frozen=True)
class Verdict:
    """How a game ends for the player whose number it was."""

    reason: str
    wins: bool = False
    way: str = ""  # a key of the profile's ways to win


@dataclass(frozen=True)
class Change:
    gauge: str
    by: int = 0
    to: int | None = None
    if_short: Verdict | None = None  # without it, a move that the gauge cannot pay for is not offered


@dataclass(frozen=True)
class Move:
    """One tap that changes several of a player's gauges."""

    key: str
    name: str
    changes: tuple[Change, ...]
    side: str = ""


@dataclass(frozen=True)
class Ending:
    """Each bound is a number or another gauge of the same player."""

    gauge: str
    verdict: Verdict
    at_least: int | str | None = None
    at_most: int | str | None = None


@dataclass(frozen=True)
class Counter:
    gauges: tuple[Gauge, ...]
    endings: tuple[Ending, ...]  # of two that one tap brings about, the first counts
    moves: tuple[Move, ...] = ()
    note: str = ""

    def __post_init__(self) -> None:
        """A slip in a profile shows when it is imported, and not at a table."""
        for side in self.sides or {""}:
            self._check_side(side)
        if unknown := {ending.gauge for ending in self.endings} - {gauge.key for gauge in self.gauges}:
            raise ValueError(f"No such gauge: {', '.join(sorted(unknown))}")

    @property
    def sides(self) -> set[str]:
        """Those that it names, as keys of the profile's sides."""
        return ({gauge.side for gauge in self.gauges} | {move.side for move in self.moves}) - {""}

    def _check_side(self, side: str) -> None:
        gauges = [gauge for gauge in self.gauges if gauge.side in ("", side)]
        keys = {gauge.key for gauge in gauges}
        if len(keys) < len(gauges):
            raise ValueError("A player has two gauges with one key.")
        used = [
            *(gauge.out_of for gauge in gauges),
            *(change.gauge for move in self.moves if move.side in ("", side) for change in move.changes),
            *(bound for end in self.endings if end.gauge in keys for bound in (end.at_least, end.at_most)),
        ]
        if unknown := {key for key in used if isinstance(key, str)} - keys:
            raise ValueError(f"No such gauge: {', '.join(sorted(unknown))}")


@dataclass(frozen=True)
class Aids:
    reference: Reference
    counter: Counter

    def counter_for(self, *, is_competitive: bool) -> Counter:
        """Competitive play allows no networked calculator (§4.1.10), and life goes on paper (§5.5.2)."""
        if is_competitive:
            raise RulesError(
                gettext_noop("The table counter is off at competitive events. Keep count on paper.")
            )
        return self.counter
