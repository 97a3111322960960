"""Our pairer alone against building and solving the dense matching, on the same fields."""

import statistics
from collections.abc import Iterator
from functools import partial

from apps.rules.pairing import pair_round
from apps.rules.simulator import Chances, simulate
from benchmarks.dense import cost_of, dense_pairs
from benchmarks.figure import Figure, timed

PLAYERS = 512
EVENTS = 20
ROUNDS_PLAYED = 8


def pairing_vs_dense() -> Iterator[Figure]:
    ours, dense = [], []
    for seed in range(EVENTS):
        event = simulate(PLAYERS, ROUNDS_PLAYED, seed, chances=Chances(draw=0.05, drop=0.005))
        field = event.next_field()
        pairing, our_seconds = timed(partial(pair_round, field, seed))
        seated = [player for player in field.players if player.id != pairing.bye]
        optimum, dense_seconds = timed(partial(dense_pairs, seated))
        player = {contender.id: contender for contender in seated}
        if cost_of([(player[table.a], player[table.b]) for table in pairing.tables]) != cost_of(optimum):
            raise RuntimeError(f"Event {seed}: the pairer missed the dense optimum.")
        ours.append(our_seconds)
        dense.append(dense_seconds)
    yield Figure(
        key="pairing_vs_dense",
        value=statistics.median(slow / fast for slow, fast in zip(dense, ours, strict=True)),
        at_least=15,
        detail=f"{statistics.median(dense) * 1000:.0f} ms dense, "
        f"{statistics.median(ours) * 1000:.1f} ms ours; "
        f"{PLAYERS} players, round {ROUNDS_PLAYED + 1}, median of {EVENTS} events",
    )
