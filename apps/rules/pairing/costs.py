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


def leading_points(pairs: Iterable[Pair], top_fixed: int = 0) -> int:
    """The leaders' points. `top_fixed` is the most at any table that a re-pair leaves alone."""
    return max([top_fixed, *(player.points for pair in pairs for player in pair)])


def spread_of(pairs: list[Pair], top_fixed: int = 0) -> tuple[int, int]:
    """The tables at which a leader meets someone with fewer points, and then the squared gaps."""
    top = leading_points(pairs, top_fixed)
    return sum((a.points == top) != (b.points == top) for a, b in pairs), squared_gaps(pairs)


def tier_costs(points: list[int], top: int) -> tuple[int, int]:
    """What a leader paired down and a rematch cost, in squared gaps: each more than all that follows it."""
    leader_cost = (len(points) + 1) // 2 * (max(points) - min(points)) ** 2 + 1
    leaders = points.count(top)
    return leader_cost, (min(leaders, len(points) - leaders) + 1) * leader_cost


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
