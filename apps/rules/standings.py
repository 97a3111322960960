"""Ranks by points, then the two tiebreakers (appendix 順位の算出方法)."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from apps.rules.scoring import Record, Scoring
from apps.rules.tiebreakers import Tiebreakers


class Standing(NamedTuple):
    rank: int
    player: str
    record: Record
    numerators: tuple[int, int]
    denominators: tuple[int, int]

    @property
    def exact(self) -> tuple[Fraction, ...]:
        return tuple(map(Fraction, self.numerators, self.denominators))

    @property
    def floats(self) -> tuple[float, float]:
        """For output only: ranks never come from these."""
        return self.numerators[0] / self.denominators[0], self.numerators[1] / self.denominators[1]


def rank(records: Mapping[str, Record], scoring: Scoring, tiebreakers: Tiebreakers) -> list[Standing]:
    """Best first. Players level on everything share a rank (1, 2, 2, 4) and keep the order given."""
    first, second = tiebreakers.compute(records, scoring)
    denominators = first.denominator, second.denominator
    keys = {
        player: (record.points, first.numerators[player], second.numerators[player])
        for player, record in records.items()
    }
    standings = []
    shared_rank, previous = 0, None
    for place, player in enumerate(sorted(keys, key=keys.__getitem__, reverse=True), start=1):
        if (key := keys[player]) != previous:
            shared_rank, previous = place, key
        standings.append(Standing(shared_rank, player, records[player], key[1:], denominators))
    return standings
