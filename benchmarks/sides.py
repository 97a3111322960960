"""Single-sided pairing against building and solving the dense matching, on the same fields."""

import gc
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

import rustworkx

from apps.rules.field import Contender
from apps.rules.pairing import pair_round
from apps.rules.profiles import NETRUNNER
from apps.rules.simulator import Chances, simulate
from benchmarks.figure import Figure

PLAYERS = 512
EVENTS = 4
ROUNDS = (2, 5, 8, 9)  # after an odd number of rounds nearly every table must cross the sides

Seated = tuple[Contender, Contender]  # the first side first
T = TypeVar("T")


def sided_cost(tables: Sequence[Seated]) -> tuple[int, int, int, int]:
    """Repeats on the same sides, what is added to the squared surpluses, rematches, and squared gaps."""
    return (
        sum(b.id in a.first_against for a, b in tables),
        sum(2 + 2 * (a.surplus - b.surplus) for a, b in tables),
        sum(b.id in a.met for a, b in tables),
        sum((a.points - b.points) ** 2 for a, b in tables),
    )


def dense_sided_pairs(players: Sequence[Contender]) -> list[Seated]:
    """The least `sided_cost` of an even field."""
    points, surpluses = [p.points for p in players], [p.surplus for p in players]
    rematch = (max(points) - min(points)) ** 2 * len(players) + 1
    uneven = rematch * len(players)
    repeat = uneven * len(players) * (max(surpluses) - min(surpluses) + 1)

    def cost(a: Contender, b: Contender) -> int:
        plain = (a.surplus - b.surplus) * uneven + (a.points - b.points) ** 2
        return plain + rematch + repeat * (b.id in a.first_against) if b.id in a.met else plain

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(players)))
    graph.add_edges_from(
        [
            (i, j, 2 * repeat - min(cost(a, b), cost(b, a)))
            for i, a in enumerate(players)
            for j, b in enumerate(players[:i])
        ]
    )
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    pairs = [(players[i], players[j]) for i, j in matching]
    return [(a, b) if cost(a, b) <= cost(b, a) else (b, a) for a, b in pairs]


def _cpu_timed(work: Callable[[], T]) -> tuple[T, float]:
    gc.collect()
    started = time.process_time()
    return work(), time.process_time() - started


def sides_vs_dense() -> Iterator[Figure]:
    ours, dense = [], []
    for seed in range(EVENTS):
        chances = Chances(draw=0.05, drop=0.005)
        event = simulate(PLAYERS, max(ROUNDS), seed, chances=chances, profile=NETRUNNER, sides="single")
        for field in (paired.field for number in ROUNDS if (paired := event.as_paired[number - 1])):
            pairing, our_seconds = _cpu_timed(partial(pair_round, field, seed))
            seated = {player.id: player for player in field.players if player.id != pairing.bye}
            optimum, dense_seconds = _cpu_timed(partial(dense_sided_pairs, [*seated.values()]))
            if sided_cost([(seated[t.a], seated[t.b]) for t in pairing.tables]) != sided_cost(optimum):
                raise RuntimeError(f"Event {seed}: the single-sided pairer missed the dense optimum.")
            ours.append(our_seconds)
            dense.append(dense_seconds)
    ratios = [mine / peer for mine, peer in zip(ours, dense, strict=True)]
    yield Figure(
        key="sides_vs_dense",
        value=statistics.median(ratios),
        at_most=2,
        detail=f"{statistics.median(dense) * 1000:.0f} ms dense, "
        f"{statistics.median(ours) * 1000:.1f} ms ours "
        f"of CPU time, worst ratio {max(ratios):.2f}; {PLAYERS} players, "
        f"median of rounds {', '.join(map(str, ROUNDS))} in {EVENTS} events",
    )
