"""What an exported event adds to a results file: its format, its seats, and every change."""

from dataclasses import dataclass
from typing import NamedTuple

from apps.rules.field import Field, Pairing
from apps.rules.play import Bout, Options, Purpose
from apps.rules.scoring import Scoring

RECORD_KEY = "torikumi_record"
PARTS_KEY = "torikumi_parts"

CORRECTED, JOINED, SIDES, TYPED = "corrected", "joined", "sides", "typed"


class AsPaired(NamedTuple):
    """A round as the pairer had it, before any later drop, correction or manual change."""

    field: Field
    pairing: Pairing
    engine: str | None = None


class Change(NamedTuple):
    kind: str
    paired_through: int  # the last round that was paired before it was made
    before: list[Bout]
    after: list[Bout]
    bends: list[str]
    seed: int | None = None


@dataclass(frozen=True)
class RecordedRound:
    number: int  # runs through the whole event
    purpose: Purpose
    seats: list[Bout]  # as they ended up; only an extra round's hold their results
    unreported: int  # casual matches that ended with no result
    changes: list[Change]
    seed: int | None
    engine: str | None
    redraws: int
    is_imported: bool
    # As they were when it was paired.
    scoring: Scoring
    places_played: int
    left: list[str]
    as_paired: list[AsPaired]  # of an extra round; a regular round's is in the file's own key


@dataclass(frozen=True)
class StageRecord:
    """Of one group of one stage."""

    stage: int
    group: int
    format: str
    options: Options
    seeds: dict[str, int]
    left: list[str]  # in the order of leaving
    rounds: list[RecordedRound]
    lot_commitment: str
    lot_seed: int | None
    has_sides: bool = False


def players_at(bout: Bout) -> frozenset[str]:
    return frozenset(player for player in (bout.a, bout.b) if player)


def in_order(left: list[str]) -> dict[str, int]:
    return {player: place for place, player in enumerate(left, start=1)}
