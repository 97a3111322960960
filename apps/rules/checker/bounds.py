"""The best that any pairing of a set of players can achieve, for the checker to compare with."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement, islice, product

import rustworkx

from apps.rules.field import Contender

Seated = tuple[Contender, Contender]

_MOST_SWAP_KINDS = 100_000
_MOST_SWAPS_A_KIND = 400


def gap_sum(tables: Sequence[Seated]) -> int:
    return sum((a.points - b.points) ** 2 for a, b in tables)


def paired_down(tables: Sequence[Seated], top: int | None) -> list[Seated]:
    """Where a leader, on `top` points, meets someone with fewer. With None, nobody counts as a leader."""
    return [(a, b) for a, b in tables if a.points != b.points and top in (a.points, b.points)]


def distance(tables: Sequence[Seated], top: int | None) -> tuple[int, int]:
    """The two aims that go by points, in their order."""
    return len(paired_down(tables, top)), gap_sum(tables)


def rematch_count(tables: Sequence[Seated]) -> int:
    return sum(1 for a, b in tables if a.id in b.met)


def nearest_points(players: Sequence[Contender]) -> list[Seated]:
    """Sorted neighbours, rematches ignored: no round pairs fewer leaders down, or has smaller gaps."""
    ranked = sorted(players, key=lambda player: player.points)
    return [(ranked[i], ranked[i + 1]) for i in range(0, len(ranked), 2)]


def fewest_rematches(players: Sequence[Contender], may_rest: set[str]) -> int:
    """The least that any round needs, with the bye (if any) going to one of `may_rest`."""
    # Dirac: where everyone may meet half the field, a round without a rematch exists.
    if len(players) > 2 * max(len(player.met) for player in players) + 3:
        return 0
    edges = [
        (i, j, 1 if players[i].id in players[j].met else 2) for i, j in combinations(range(len(players)), 2)
    ]
    edges += [(i, len(players), 1) for i, player in enumerate(players) if player.id in may_rest]
    return rematch_count(heaviest(players, edges))


def fewest_paired_down(players: Sequence[Contender], top: int | None) -> int | None:
    """Of a large field, without a rematch; None where its players have met too many to tell.

    Take the leaders or the others, whichever are fewer. Those of them who cannot meet each other are at most
    one more than anyone's opponents, so each finds a stranger across the line, and Dirac pairs the rest.
    """
    leaders, others = ([p for p in players if (p.points == top) is leads] for leads in (True, False))
    few, many = sorted((leaders, others), key=len)
    most_met = max(len(player.met) for player in players)
    if len(many) < 3 * most_met + 3:
        return None
    if len(few) > 2 * most_met + 2:
        return len(few) % 2
    edges = [(i, j, 1) for i, j in combinations(range(len(few)), 2) if few[i].id not in few[j].met]
    return len(few) - 2 * len(heaviest(few, edges))


def dense_optimum(players: Sequence[Contender], top: int | None) -> list[Seated]:
    points = [player.points for player in players]
    widest = (max(points) - min(points)) ** 2
    apart_bonus = widest * len(players) + 1  # for a table that does not mix a leader with another
    fresh_bonus = apart_bonus * (len(players) + 1)

    def weight(a: Contender, b: Contender) -> int:
        bonus = fresh_bonus * (a.id not in b.met) + apart_bonus * ((a.points == top) == (b.points == top))
        return 1 + widest - (a.points - b.points) ** 2 + bonus

    edges = [(i, j, weight(players[i], players[j])) for i, j in combinations(range(len(players)), 2)]
    return heaviest(players, edges)


def narrowing_swap(tables: Sequence[Seated], top: int | None) -> tuple[Seated, Seated] | None:
    """Two tables whose players could change places for smaller gaps. Finding none proves nothing."""
    kinds: dict[tuple[int, int], list[Seated]] = defaultdict(list)
    for a, b in tables:
        low, high = (a, b) if a.points <= b.points else (b, a)
        kinds[low.points, high.points].append((low, high))
    for first, second in islice(combinations_with_replacement(sorted(kinds), 2), _MOST_SWAP_KINDS):
        if first[1] <= second[0]:
            continue  # ranges that do not overlap are already as near as they can be
        for one, other in islice(product(kinds[first], kinds[second]), _MOST_SWAPS_A_KIND):
            if one is not other and any(
                gap_sum(swapped) < gap_sum([one, other])
                and distance(swapped, top) < distance([one, other], top)
                and not rematch_count(swapped)
                for swapped in _swaps(one, other)
            ):
                return one, other
    return None


def _swaps(one: Seated, other: Seated) -> Iterator[list[Seated]]:
    yield [(one[0], other[0]), (one[1], other[1])]
    yield [(one[0], other[1]), (one[1], other[0])]


def heaviest(players: Sequence[Contender], edges: list[tuple[int, int, int]]) -> list[Seated]:
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[i], players[j]) for i, j in sorted(matching) if max(i, j) < len(players)]


def beyond(seated: list[Seated], best: list[Seated]) -> list[Seated]:
    """Tables of a kind of gap that the best round has fewer of."""

    def kinds(tables: list[Seated]) -> Counter[frozenset[int]]:
        return Counter(frozenset((a.points, b.points)) for a, b in tables if a.points != b.points)

    excess = kinds(seated) - kinds(best)
    return [(a, b) for a, b in seated if frozenset((a.points, b.points)) in excess]
