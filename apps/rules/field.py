"""The input and output types of Swiss pairing: the only types that pairer and checker share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from apps.rules.scoring import Record


class Contender(NamedTuple):
    id: str
    points: int
    byes: int = 0
    met: frozenset[str] = frozenset()
    surplus: int = 0  # games on the first side, less those on the second
    first_against: frozenset[str] = frozenset()  # those met with this player on the first side


@dataclass(frozen=True)
class Field:
    players: tuple[Contender, ...]
    rounds_after: int = 0  # rounds planned after this one; 0 turns the look-ahead off
    has_sides: bool = False  # each table is one game, and the sides are to come out even

    @classmethod
    def of(cls, records: Mapping[str, Record], active: Iterable[str], rounds_after: int = 0) -> "Field":
        contenders = (
            Contender(player, record.points, record.byes, frozenset(record.opponents))
            for player in sorted(active)
            for record in (records[player],)
        )
        return cls(tuple(contenders), rounds_after)


LOOK_AHEAD_PLAYERS = 10


class Reason(StrEnum):
    """Why a table, a bye or a whole round is not the plain case."""

    ODD_GROUP = "odd_group"
    AVOIDS_REMATCH = "avoids_rematch"
    LOOK_AHEAD = "look_ahead"
    FORCED_REMATCH = "forced_rematch"
    HIGHER_BYE_AVOIDS_REMATCH = "higher_bye_avoids_rematch"
    EVENS_SIDES = "evens_sides"
    SIDES_SWAPPED = "sides_swapped"
    REMATCH_FOR_SIDES = "rematch_for_sides"
    BYE_EVENS_SIDES = "bye_evens_sides"
    BYE_LOWEST = "bye_lowest"
    BYE_BY_LOT = "bye_by_lot"
    BYE_LOWER_HAD_ONE = "bye_lower_had_one"
    BYE_REPEATED = "bye_repeated"
    BYE_DRAWN = "bye_drawn"
    BYE_IN_BRACKET = "bye_in_bracket"
    BYE_TOP_SEED = "bye_top_seed"
    BYE_IN_TURN = "bye_in_turn"
    OPPONENT_LEFT = "opponent_left"
    STAYS = "stays"
    BYE_AWARDED = "bye_awarded"
    BY_HAND = "by_hand"
    MENDED = "mended"  # re-paired
    BEFORE_CORRECTION = "before_correction"


class Table(NamedTuple):
    number: int
    a: str
    b: str
    reasons: tuple[Reason, ...] = ()
    slot: str = ""  # its place in a knockout
    first_side: str | None = None  # whichever of the two plays it, where there are sides


@dataclass(frozen=True)
class Pairing:
    tables: tuple[Table, ...]
    bye: str | None = None
    bye_reasons: tuple[Reason, ...] = ()
    notes: tuple[Reason, ...] = ()
    seed: int | None = None
