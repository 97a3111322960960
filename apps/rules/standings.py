"""Ranks by points, then the two tiebreakers (appendix 順位の算出方法)."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeVar

from apps.rules.scoring import Record, Scoring
from apps.rules.tiebreakers import Tiebreakers

Key = TypeVar("Key")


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


Merit = tuple[int, int, int]  # points and the two tiebreakers


def rank(
    records: Mapping[str, Record],
    scoring: Scoring,
    tiebreakers: Tiebreakers,
    order: Callable[[str, Merit], tuple[Any, ...]] | None = None,
) -> list[Standing]:
    """Best first. Players level on everything share a rank (1, 2, 2, 4) and keep the order given.

    `order` gives a format's own key in place of the merit; greater is better.
    """
    first, second = tiebreakers.compute(records, scoring)
    denominators = first.denominator, second.denominator
    merits = {
        player: (record.points, first.numerators[player], second.numerators[player])
        for player, record in records.items()
    }
    keys = {player: order(player, merit) for player, merit in merits.items()} if order else merits
    standings = []
    shared_rank, previous = 0, None
    for place, player in enumerate(sorted(keys, key=keys.__getitem__, reverse=True), start=1):
        if (key := keys[player]) != previous:
            shared_rank, previous = place, key
        standings.append(Standing(shared_rank, player, records[player], merits[player][1:], denominators))
    return standings


def ranks_without(ranks: Mapping[Key, int], unranked: Collection[Key]) -> dict[Key, int]:
    """Whoever is disqualified without prizes has no rank, and those below move up (§10.1.6)."""
    gone = sorted(ranks[player] for player in unranked if player in ranks)
    return {player: old - bisect_left(gone, old) for player, old in ranks.items() if player not in unranked}
