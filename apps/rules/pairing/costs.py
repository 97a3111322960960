"""What a set of tables costs, and the cheapest matching under given costs."""

from collections.abc import Iterable

import rustworkx

from apps.rules.field import Contender

Pair = tuple[Contender, Contender]
Round = tuple[list[Pair], Contender | None]  # the tables and the bye

TIE_BREAK_BITS = 8


def count_rematches(pairs: Iterable[Pair]) -> int:
    return sum(b.id in a.met for a, b in pairs)


def squared_gaps(pairs: Iterable[Pair]) -> int:
    return sum((a.points - b.points) ** 2 for a, b in pairs)


def neighbours(players: list[Contender]) -> list[Pair]:
    return list(zip(players[::2], players[1::2], strict=True))


def cheapest_matching(nodes: int, edges: list[tuple[int, int, int]]) -> list[tuple[int, int]]:
    ceiling = max(cost for _, _, cost in edges) + 1
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(nodes))
    graph.add_edges_from([(i, j, ceiling - cost) for i, j, cost in edges])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    # Sorted, because rustworkx returns a set and a seed must replay.
    return sorted((min(pair), max(pair)) for pair in matching)
