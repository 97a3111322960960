"""Keeps the remaining rounds of a small field playable without a rematch.

A round is a bit mask of its tables. The remaining rounds are playable if enough rounds exist that share
no table and whose byes go to those with the fewest. Future points are unknown, so they play no part.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations
from random import Random
from typing import NamedTuple

from apps.rules.field import Contender
from apps.rules.pairing.costs import Pair, Round, count_rematches, spread_of

_MOST_STEPS = 100_000


class _Round(NamedTuple):
    tables: int
    bye: int | None


class _OutOfStepsError(Exception):
    pass


def keep_playable(
    players: list[Contender],
    rounds_after: int,
    plain: Round,
    others: Iterable[Round],
    fixed: Sequence[Pair] = (),
) -> Round | None:
    """The first of `others` to play in place of `plain`; None where `plain` is playable or nothing is.

    `fixed` are tables that each of these rounds has as well.
    """
    future = _Future(players, rounds_after)
    try:
        for option in chain([plain], others):
            pairs, bye = option
            if future.is_playable_after([*pairs, *fixed], bye):
                return None if option is plain else option
    except _OutOfStepsError:
        pass
    return None


def every_round(
    players: list[Contender], candidates: list[Contender], rematches: int, rng: Random
) -> Iterator[Round]:
    """The rounds with this many rematches: by the bye's place in `candidates`, leaders, gaps, then chance."""
    byes: list[Contender | None] = [*candidates] or [None]
    for bye in byes:
        seated = [player for player in players if player is not bye]
        options = [pairs for pairs in _all_pairings(seated) if count_rematches(pairs) == rematches]
        rng.shuffle(options)
        options.sort(key=spread_of)
        yield from ((pairs, bye) for pairs in options)


def _all_pairings(players: list[Contender]) -> Iterator[list[Pair]]:
    if not players:
        yield []
        return
    for i in range(1, len(players)):
        for rest in _all_pairings(players[1:i] + players[i + 1 :]):
            yield [(players[0], players[i]), *rest]


class _Future:
    def __init__(self, players: list[Contender], rounds: int) -> None:
        self.players = players
        self.rounds = rounds
        self.steps_left = _MOST_STEPS
        self.bit: dict[tuple[str, str], int] = {}
        self.tables_of = [0] * len(players)
        for place, (i, j) in enumerate(combinations(range(len(players)), 2)):
            self.bit[players[i].id, players[j].id] = self.bit[players[j].id, players[i].id] = 1 << place
            self.tables_of[i] |= 1 << place
            self.tables_of[j] |= 1 << place
        byes: list[int | None] = [*range(len(players))] if len(players) % 2 else [None]
        self.fresh_rounds = [
            _Round(self._mask(pairs), bye)
            for bye in byes
            for pairs in _all_pairings([player for i, player in enumerate(players) if i != bye])
            if not count_rematches(pairs)
        ]

    def is_playable_after(self, pairs: list[Pair], bye: Contender | None) -> bool:
        if self.rounds >= len(self.players):
            return False
        used = self._mask(pairs)
        owed, allowed = self._future_byes(bye)
        options = [option for option in self.fresh_rounds if not option.tables & used]
        return self._search(options, self.rounds, owed, allowed)

    def _mask(self, pairs: list[Pair]) -> int:
        return sum(self.bit[a.id, b.id] for a, b in pairs)

    def _future_byes(self, bye: Contender | None) -> tuple[list[int], list[int]]:
        """The fewest and the most byes that each player can get in the remaining rounds."""
        if bye is None:
            return [0] * len(self.players), [0] * len(self.players)
        had = [player.byes + (player is bye) for player in self.players]
        level = min(had)
        while sum(max(0, level + 1 - count) for count in had) <= self.rounds:
            level += 1
        return [max(0, level - count) for count in had], [max(0, level + 1 - count) for count in had]

    def _search(self, options: list[_Round], needed: int, owed: list[int], allowed: list[int]) -> bool:
        if sum(count for count in owed if count > 0) > needed:
            return False
        if needed == 0:
            return True
        options = [option for option in options if option.bye is None or allowed[option.bye] > 0]
        while table := self._scarcest_table(options, needed, allowed):
            # Some remaining round has this table, or none has: each set of rounds is tried once.
            for chosen in (option for option in options if option.tables & table):
                rest = [option for option in options if not option.tables & chosen.tables]
                if self._search(rest, needed - 1, _less(owed, chosen.bye), _less(allowed, chosen.bye)):
                    return True
            options = [option for option in options if not option.tables & table]
        return False

    def _scarcest_table(self, options: list[_Round], needed: int, allowed: list[int]) -> int:
        """A table of the player with the least choice; 0 where the rounds cannot be filled."""
        self.steps_left -= 1
        if self.steps_left < 0:
            raise _OutOfStepsError
        available = 0
        for option in options:
            available |= option.tables
        if len(options) < needed or available.bit_count() < needed * (len(self.players) // 2):
            return 0
        choices = [
            ((own & available).bit_count() + byes, own & available)
            for own, byes in zip(self.tables_of, allowed, strict=True)
        ]
        if min(choices)[0] < needed:
            return 0
        tables = min(choice for choice in choices if choice[1])[1]
        return tables & -tables


def _less(counts: list[int], player: int | None) -> list[int]:
    return [count - (i == player) for i, count in enumerate(counts)]
