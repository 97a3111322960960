"""Checks a single-sided round: who has which side, then repeats, evenness, rematches and gaps in turn."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice, product
from typing import NamedTuple

from apps.rules.checker import bounds
from apps.rules.checker.bounds import Seated
from apps.rules.checker.verdict import Fault, FaultKind, Verdict
from apps.rules.field import Contender, Field, Table
from apps.rules.play import Play

_MOST_SWAP_KINDS = 100_000
_MOST_SWAPS_A_KIND = 400


class _Cost(NamedTuple):
    repeats: int
    unevenness: int  # what the round adds to the sum of squared surpluses
    rematches: int
    gaps: int


def with_side_counts(field: Field, play: Play) -> Field:
    """Counted here from the matches, so that a miscount in the pairer's field shows."""
    as_first: dict[str, list[str]] = defaultdict(list)
    as_second: Counter[str] = Counter()
    for bout in play.bouts():
        if bout.b and bout.first_side and (bout.result is None or bout.result.absent is None):
            second = bout.a if bout.first_side == bout.b else bout.b
            as_first[bout.first_side].append(second)
            as_second[second] += 1
    players = (
        p._replace(surplus=len(as_first[p.id]) - as_second[p.id], first_against=frozenset(as_first[p.id]))
        for p in field.players
    )
    return Field(tuple(players), has_sides=True)


def side_faults(field: Field, tables: Sequence[Table], chosen: Collection[int] = ()) -> Iterator[Fault]:
    """Of tables in any format: each has sides, and the right way round unless a player has `chosen`."""
    player = {contender.id: contender for contender in field.players}
    for table in tables:
        if table.first_side not in (table.a, table.b):
            yield Fault(FaultKind.SIDES, table.number, f"{table.a} and {table.b} have no sides")
            continue
        first, second = _by_side(table, player)
        given, other = _cost(first, second), _cost(second, first)
        if other < given and table.number not in chosen:
            cause = "a rematch swaps sides" if other.repeats < given.repeats else "that evens their sides"
            yield Fault(FaultKind.SIDES, table.number, f"{first.id} and {second.id} should swap: {cause}")


def judge_sided(field: Field, tables: Sequence[Table], dense_limit: int) -> Verdict:
    """Of those who are seated, so with the bye as it fell."""
    if faults := tuple(side_faults(field, tables)):
        return Verdict(faults)
    player = {contender.id: contender for contender in field.players}
    seated = [_by_side(table, player) for table in tables]
    numbers = {name: table.number for table in tables for name in (table.a, table.b)}
    players = [contender for table in seated for contender in table]
    found, bound = _total(seated), _lower_bound(players)
    if found == bound:
        return Verdict(gaps_proven=True)

    # Hall: where nobody has met over a quarter of the field, the bound's first three aims can be met.
    is_roomy = len(players) >= 4 * max(len(contender.met) for contender in players)
    if is_roomy and len(players) > dense_limit:
        if found[:3] != bound[:3]:
            return Verdict(tuple(_faults(seated, found, bound, numbers)))
        return Verdict(tuple(_gap_faults(_narrowing_swap(seated), numbers)))
    best = _dense_optimum(players)
    if (least := _total(best)) == found:
        return Verdict(gaps_proven=True)
    if least[:3] != found[:3]:
        return Verdict(tuple(_faults(seated, found, least, numbers)))
    return Verdict(tuple(_gap_faults(bounds.beyond(seated, best), numbers)))


def _by_side(table: Table, player: dict[str, Contender]) -> Seated:
    a, b = player[table.a], player[table.b]
    return (a, b) if table.first_side == table.a else (b, a)


def _cost(first: Contender, second: Contender) -> _Cost:
    after = (first.surplus + 1) ** 2 + (second.surplus - 1) ** 2
    return _Cost(
        second.id in first.first_against,
        after - first.surplus**2 - second.surplus**2,
        second.id in first.met,
        (first.points - second.points) ** 2,
    )


def _total(seated: Iterable[Seated]) -> _Cost:
    return _Cost(*map(sum, zip(*(_cost(*table) for table in seated), strict=True)))


def _lower_bound(players: Sequence[Contender]) -> _Cost:
    """As if nobody had met: the half with the lower surpluses takes the first side."""
    ranked = sorted(players, key=lambda player: player.surplus)
    lower, upper = ranked[: len(ranked) // 2], ranked[len(ranked) // 2 :]
    unevenness = _total(zip(lower, upper, strict=True)).unevenness
    if lower[-1].surplus == upper[0].surplus:  # some could take either side
        return _Cost(0, unevenness, 0, bounds.gap_sum(bounds.nearest_points(players)))
    lower, upper = (sorted(half, key=lambda player: player.points) for half in (lower, upper))
    return _Cost(0, unevenness, 0, bounds.gap_sum(list(zip(lower, upper, strict=True))))


def _dense_optimum(players: Sequence[Contender]) -> list[Seated]:
    pairs = list(combinations(range(len(players)), 2))
    costs = [min(_cost(players[i], players[j]), _cost(players[j], players[i])) for i, j in pairs]
    weights = [1] * len(costs)
    for aim in zip(*costs, strict=True):
        worst = max(aim)
        base = (worst - min(aim)) * len(players) + 1
        weights = [weight * base + worst - cost for weight, cost in zip(weights, aim, strict=True)]
    edges = [(i, j, weight) for (i, j), weight in zip(pairs, weights, strict=True)]
    return [min(table, table[::-1], key=lambda t: _cost(*t)) for table in bounds.heaviest(players, edges)]


def _faults(seated: list[Seated], found: _Cost, least: _Cost, numbers: dict[str, int]) -> Iterator[Fault]:
    """For the first aim that the round misses."""
    if found.repeats > least.repeats:
        tables = [table for table in seated if _cost(*table).repeats]
        kind, cause = FaultKind.REMATCH, "have met on these sides: avoidable rematch"
        counts = f"{found.repeats} paired, {least.repeats} needed"
    elif found.unevenness > least.unevenness:
        surpluses = sorted(player.surplus for table in seated for player in table)
        low, high = surpluses[len(seated) - 1], surpluses[len(seated)]
        tables = [(a, b) for a, b in seated if a.surplus > low or b.surplus < high]
        before = sum(surplus**2 for surplus in surpluses)
        kind, cause = FaultKind.SIDES, "leave the sides less even than needed"
        counts = f"squared surpluses of {before + found.unevenness}, {before + least.unevenness} needed"
    else:
        tables = [table for table in seated if _cost(*table).rematches]
        kind, cause = FaultKind.REMATCH, "have met: avoidable rematch"
        counts = f"{found.rematches} paired, {least.rematches} needed"
    return (Fault(kind, numbers[a.id], f"{a.id} and {b.id} {cause} ({counts})") for a, b in tables)


def _gap_faults(too_wide: Iterable[Seated], numbers: dict[str, int]) -> Iterator[Fault]:
    for a, b in too_wide:
        if a.points != b.points:
            message = (
                f"{a.id} meets {b.id}, on {a.points} and {b.points} points: the gaps are wider than needed"
            )
            yield Fault(FaultKind.GAPS, numbers[a.id], message)


def _narrowing_swap(seated: list[Seated]) -> Sequence[Seated]:
    """Two tables whose players could change places for smaller gaps. Finding none proves nothing."""
    kinds: dict[tuple[int, ...], list[Seated]] = defaultdict(list)
    for a, b in seated:
        kinds[a.points, b.points, a.surplus, b.surplus].append((a, b))

    def is_better(one: Seated, other: Seated) -> bool:
        (a, b), (c, d) = one, other
        now = _total((one, other))
        swaps = (((a, d), (c, b)), ((a, c), (d, b)), ((c, a), (b, d)), ((a, c), (b, d)), ((c, a), (d, b)))
        return any(_total(swapped) < now for swapped in swaps)

    for first, second in islice(combinations_with_replacement(sorted(kinds), 2), _MOST_SWAP_KINDS):
        if max(first[:2]) <= min(second[:2]) or max(second[:2]) <= min(first[:2]):
            continue  # ranges that do not overlap are already as near as they can be
        strangers = [
            (Contender("", kind[0], surplus=kind[2]), Contender("", kind[1], surplus=kind[3]))
            for kind in (first, second)
        ]
        if is_better(*strangers):
            for one, other in islice(product(kinds[first], kinds[second]), _MOST_SWAPS_A_KIND):
                if one is not other and is_better(one, other):
                    return one, other
    return ()
