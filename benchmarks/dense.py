"""The usual method, a weighted matching on the complete graph: the tests' oracle and the benchmark's peer."""

from collections.abc import Sequence

import rustworkx

from apps.rules.field import Contender


def dense_pairs(players: Sequence[Contender]) -> list[tuple[Contender, Contender]]:
    """Fewest rematches, then least squared gaps, for an even field."""
    points = [player.points for player in players]
    rematch = (max(points) - min(points)) ** 2 * len(players) + 1
    ceiling = 2 * rematch
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(players)))
    graph.add_edges_from(
        [
            (i, j, ceiling - (points[i] - points[j]) ** 2 - (rematch if players[j].id in player.met else 0))
            for i, player in enumerate(players)
            for j in range(i)
        ]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[i], players[j]) for i, j in matching]


def cost_of(pairs: Sequence[tuple[Contender, Contender]]) -> tuple[int, int]:
    """Rematches and squared gaps, in the order that they are weighed."""
    return sum(b.id in a.met for a, b in pairs), sum((a.points - b.points) ** 2 for a, b in pairs)
