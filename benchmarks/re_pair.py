"""The smallest re-pair against building and solving the dense matching, on the same fields."""

import statistics
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from random import Random

from apps.rules.field import Field, Pairing
from apps.rules.pairing import pair_round, re_pair_round
from apps.rules.results import Outcome
from apps.rules.results_file import ResultsFile
from apps.rules.simulator import Chances, simulate
from benchmarks.dense import cost_of, dense_pairs
from benchmarks.figure import Figure, timed

PLAYERS = 512
EVENTS = 10
ROUNDS_PLAYED = 8


def opponents_in(pairing: Pairing) -> dict[str, str | None]:
    opponents: dict[str, str | None] = {pairing.bye: None} if pairing.bye else {}
    for table in pairing.tables:
        opponents[table.a], opponents[table.b] = table.b, table.a
    return opponents


def after_a_reversed_result(event: ResultsFile, rng: Random) -> Field:
    last = list(event.rounds[-1])
    place = rng.choice([place for place, result in enumerate(last) if result.outcome is Outcome.A])
    last[place] = last[place]._replace(outcome=Outcome.B)
    return replace(event, rounds=[*event.rounds[:-1], last]).next_field()


def after_a_drop(event: ResultsFile, rng: Random) -> Field:
    field = event.next_field()
    leaver = rng.choice(field.players)
    return replace(field, players=tuple(player for player in field.players if player is not leaver))


def re_pair_vs_dense() -> Iterator[Figure]:
    ours, dense = [], []
    for seed in range(EVENTS):
        event = simulate(PLAYERS, ROUNDS_PLAYED, seed, chances=Chances(draw=0.05, drop=0))
        posted = opponents_in(pair_round(event.next_field(), seed))
        for changed in (after_a_reversed_result, after_a_drop):
            field = changed(event, Random(seed))
            re_paired, our_seconds = timed(partial(re_pair_round, field, posted, seed))
            seated = {player.id: player for player in field.players if player.id != re_paired.bye}
            optimum, dense_seconds = timed(partial(dense_pairs, [*seated.values()]))
            if cost_of([(seated[table.a], seated[table.b]) for table in re_paired.tables]) != cost_of(
                optimum
            ):
                raise RuntimeError(f"Event {seed}: the re-pair missed the dense optimum.")
            ours.append(our_seconds)
            dense.append(dense_seconds)
    yield Figure(
        key="repair_vs_dense",
        value=statistics.median(mine / peer for mine, peer in zip(ours, dense, strict=True)),
        at_most=2,
        detail=f"{statistics.median(dense) * 1000:.0f} ms dense, "
        f"{statistics.median(ours) * 1000:.1f} ms ours; "
        f"{PLAYERS} players, round {ROUNDS_PLAYED + 1}, median of a reversed result and a drop "
        f"in each of {EVENTS} events",
    )
