from dataclasses import dataclass, field
from typing import NamedTuple

from apps.rules.field import Field, Pairing
from apps.rules.profiles import GameProfile
from apps.rules.results import MatchResult
from apps.rules.rounds import rounds_after
from apps.rules.scoring import Record, Scoring, tally
from apps.rules.standings import Standing, rank

FORMAT = "torikumi-results/1"
MAX_PLAYERS = 100_000
MAX_BYTES = 128 * 1024 * 1024


class FilePlayer(NamedTuple):
    id: str
    name: str | None = None
    dropped: bool = False


class AsPaired(NamedTuple):
    """A round as the pairer had it, before any later drop, correction or change by hand."""

    field: Field
    pairing: Pairing
    engine: str | None = None


@dataclass(frozen=True)
class ResultsFile:
    name: str
    profile: GameProfile
    scoring: Scoring
    players: list[FilePlayer]
    rounds: list[list[MatchResult]]
    planned_rounds: int | None = None
    sides: str | None = None
    as_paired: list[AsPaired | None] = field(default_factory=list)

    @property
    def sides_bear_on_pairing(self) -> bool:
        return self.sides is not None and self.profile.sides[self.sides].bears_on_pairing

    def records(self) -> dict[str, Record]:
        return tally((player.id for player in self.players), self.rounds, self.scoring)

    def standings(self) -> list[Standing]:
        return rank(self.records(), self.scoring, self.profile.tiebreakers)

    def next_field(self) -> Field:
        active = (player.id for player in self.players if not player.dropped)
        return Field.of(self.records(), active, rounds_after(len(self.rounds) + 1, self.planned_rounds))
