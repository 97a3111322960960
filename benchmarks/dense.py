"""The usual method, a weighted matching on the complete graph: the tests' oracle and the benchmark's peer."""

from collections.abc import Sequence

import rustworkx

from apps.rules.field import Contender


def dense_pairs(players: Sequence[Contender]) -> list[tuple[Contender, Contender]]:
    """Fewest rematches, then fewest leaders paired down, then least squared gaps, for an even field."""
    points = [player.points for player in players]
    top = max(points)
    leads = [total == top for total in points]
    down = (max(points) - min(points)) ** 2 * len(players) + 1
    rematch = down * len(players)
    ceiling = 2 * rematch
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(players)))
    graph.add_edges_from(
        [
            (
                i,
                j,
                ceiling
                - (points[i] - points[j]) ** 2
                - (down if leads[i] != leads[j] else 0)
                - (rematch if players[j].id in player.met else 0),
            )
            for i, player in enumerate(players)
            for j in range(i)
        ]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(players[i], players[j]) for i, j in matching]


def cost_of(pairs: Sequence[tuple[Contender, Contender]], top: int | None = None) -> tuple[int, int, int]:
    """Rematches, leaders paired down and squared gaps, in the order that they are weighed.

    `top` gives the leaders' points where `pairs` is only a part of the round.
    """
    if top is None:
        top = max((player.points for pair in pairs for player in pair), default=0)
    return (
        sum(b.id in a.met for a, b in pairs),
        sum((a.points == top) != (b.points == top) for a, b in pairs),
        sum((a.points - b.points) ** 2 for a, b in pairs),
    )
