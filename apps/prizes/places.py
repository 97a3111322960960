"""Who holds the ranks that a prize is for. A shared rank is split only by a recorded random choice."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from apps.events.models import Event
from apps.pairings.standings import standings_of
from apps.players.selectors import Player
from apps.prizes.eligibility import Candidate
from apps.prizes.models import Prize


class SharedRank(NamedTuple):
    """One player, or several who are level."""

    group: int | None
    rank: int
    candidates: list[Candidate]


class Tie(NamedTuple):
    group: int | None
    rank: int
    players: list[Player]
    places: int  # how many of them get the prize


class Placed(NamedTuple):
    candidate: Candidate
    group: int | None
    rank: int


def ranks_of(event: Event, candidates: dict[int, Candidate]) -> list[SharedRank]:
    """Counted without those at level 6, so that the players below move up (§10.1.6)."""
    groups = defaultdict(list)
    for row in standings_of(event):
        found = candidates.get(row.player.id)
        if found and not found.loses_prizes and row.rank is not None:
            groups[row.group].append((row.rank, found))
    ranks = []
    for group, rows in groups.items():
        rank = 1
        for _, level in groupby(rows, key=lambda row: row[0]):
            ranks.append(SharedRank(group, rank, [found for _, found in level]))
            rank += len(ranks[-1].candidates)
    return ranks


def holders_of(prize: Prize, ranks: list[SharedRank], lots: Sequence[list[int]]) -> Iterator[Placed | Tie]:
    """Whoever cannot have the prize keeps the place, behind any who share it, unless it passes down."""
    passed: Counter[int | None] = Counter()
    for group, rank, level in ranks:
        first = rank - passed[group]
        eligible = [found for found in level if found.bar_from(prize) is None]
        barred = [found for found in level if found.bar_from(prize)]
        if prize.passes_down:
            passed[group] += len(barred)
            barred = []
        wins = [place in prize.places for place in range(first, first + len(eligible) + len(barred))]
        contested = wins[: len(eligible)]
        if any(contested) and not all(contested):
            by_number = {found.player.number: found for found in eligible}
            if order := settled_order(set(by_number), lots):
                eligible = [by_number[number] for number in order]
            else:
                yield Tie(group, rank, [found.player for found in eligible], sum(contested))
                eligible, wins = [], wins[len(eligible) :]
        yield from (
            Placed(found, group, rank) for found, won in zip(eligible + barred, wins, strict=True) if won
        )


def settled_order(numbers: set[int], lots: Sequence[list[int]]) -> list[int] | None:
    """`lots` come oldest first. Where a correction widens a tie, those drawn before keep their order."""
    covering = next((index for index, lot in enumerate(lots) if numbers.issubset(lot)), None)
    if covering is None:
        return None
    order = [number for number in lots[covering] if number in numbers]
    for earlier in reversed(lots[:covering]):
        kept = [number for number in earlier if number in numbers]
        drawn_before, refill = set(kept), iter(kept)
        order = [next(refill) if number in drawn_before else number for number in order]
    return order
