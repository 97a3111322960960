from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.rules.engine import checked_round
from apps.rules.field import Reason
from apps.rules.pairing import pair_round
from apps.rules.simulator import Chances, simulate
from benchmarks.dense import cost_of
from tests.rules.notation import event, meetings
from tests.rules.oracles import brute_force_costs, dense_costs, pairs_of, random_field, stays_playable

pytestmark = pytest.mark.rule("3.2.0")
seeds = st.integers(0, 2**32)


@pytest.mark.slow("random")
@settings(max_examples=200)
@given(seeds, st.integers(2, 10))
def test_the_dense_optimum_is_the_brute_force_optimum(seed, size):
    field = random_field(seed, size)
    assert dense_costs(field) == brute_force_costs(field)


@pytest.mark.slow("random")
@settings(max_examples=600)
@given(seeds, st.integers(2, 48))
def test_the_pairer_reaches_the_dense_optimum_on_hard_fields(seed, size):
    field = random_field(seed, size)
    pairing, verdict = checked_round(field, seed)
    assert cost_of(pairs_of(field, pairing)) == dense_costs(field)[pairing.bye]
    assert verdict.gaps_proven


@settings(max_examples=25)
@given(seeds, st.integers(11, 120))
def test_every_round_of_a_simulated_event_reaches_the_dense_optimum(seed, size):
    chances = Chances(draw=0.15, double_loss=0.03, walkover=0.03, drop=0.04)
    for field, pairing, _ in simulate(size, 9, seed, chances=chances).as_paired[2:]:
        assert cost_of(pairs_of(field, pairing)) == dense_costs(field)[pairing.bye]


@settings(max_examples=120)
@given(seeds, st.integers(3, 8), st.integers(1, 3), st.integers(1, 3))
def test_the_look_ahead_gives_the_brute_force_optimum(seed, size, played, after):
    history = simulate(size, played, seed, chances=Chances(draw=0.2, walkover=0.05, drop=0.05))
    field = replace(history.next_field(), rounds_after=after)
    pairing, _ = checked_round(field, seed)
    best = brute_force_costs(field)
    pairs = pairs_of(field, pairing)
    assert cost_of(pairs) == best[pairing.bye]
    if Reason.LOOK_AHEAD in pairing.notes:
        assert stays_playable(field, pairs, pairing.bye)


@settings(max_examples=150)
@given(seeds, st.integers(3, 7), st.integers(1, 4))
def test_the_look_ahead_gives_the_brute_force_optimum_on_hard_fields(seed, size, after):
    field = random_field(seed, size, after)
    pairing, _ = checked_round(field, seed)
    assert cost_of(pairs_of(field, pairing)) == brute_force_costs(field)[pairing.bye]


@pytest.mark.parametrize(("size", "rounds"), [(6, 4), (6, 5), (8, 7), (10, 9)])
def test_an_even_field_that_plans_its_rounds_never_meets_twice(size, rounds):
    for seed in range(8):
        played = simulate(size, rounds, seed, planned_rounds=rounds, chances=Chances(drop=0))
        assert all(len(set(record.opponents)) == rounds for record in played.records().values())


@settings(max_examples=100)
@given(seeds, st.integers(2, 40))
def test_a_table_has_a_reason_exactly_when_it_is_unusual(seed, size):
    field = random_field(seed, size)
    pairing = pair_round(field, seed)
    for table, (a, b) in zip(pairing.tables, pairs_of(field, pairing), strict=True):
        assert bool(table.reasons) == (a.points != b.points or b.id in a.met)
        assert (Reason.FORCED_REMATCH in table.reasons) == (b.id in a.met)
    assert bool(pairing.bye_reasons) == (pairing.bye is not None)


@settings(max_examples=50)
@given(seeds, st.integers(2, 40))
def test_tables_run_from_the_highest_points_down(seed, size):
    field = random_field(seed, size)
    pairing = pair_round(field, seed)
    points = [(a.points, b.points) for a, b in pairs_of(field, pairing)]
    assert points == sorted(points, reverse=True)
    assert [table.number for table in pairing.tables] == list(range(1, size // 2 + 1))


@settings(max_examples=50)
@given(seeds, st.integers(2, 40))
def test_a_seed_replays_whatever_order_the_players_come_in(seed, size):
    field = random_field(seed, size, rounds_after=1)
    assert pair_round(field, seed) == pair_round(replace(field, players=field.players[::-1]), seed)


def test_the_lot_favours_no_pairing():
    field = event("ABCDEF").next_field()
    drawn = Counter(frozenset(meetings(pair_round(field, seed))) for seed in range(1500))
    assert len(drawn) == 15
    assert 65 < min(drawn.values()) <= max(drawn.values()) < 135
