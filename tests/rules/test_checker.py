from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.rules.checker import FaultKind, check_round
from apps.rules.field import Contender, Field, Table
from apps.rules.results import MatchResult, Outcome
from apps.rules.simulator import Chances, simulate
from apps.rules.verification import verify
from benchmarks.dense import cost_of
from tests.rules.notation import event
from tests.rules.oracles import brute_force_costs, every_pairing, random_field, stays_playable, without

pytestmark = pytest.mark.rule("3.2.0")


def tables(*pairs):
    return [Table(number, a, b) for number, (a, b) in enumerate(pairs, start=1)]


def faults(verdict):
    return [(fault.kind, fault.table) for fault in verdict.faults]


@settings(max_examples=80)
@given(st.integers(0, 2**32), st.integers(2, 7), st.integers(0, 2))
def test_it_passes_exactly_the_best_rounds_with_or_without_the_look_ahead(seed, size, after):
    field = random_field(seed, size, after)
    plain, ahead = brute_force_costs(replace(field, rounds_after=0)), brute_force_costs(field)
    for bye in [player.id for player in field.players] if size % 2 else [None]:
        for pairs in every_pairing(without(field, bye)):
            cost = cost_of(pairs)
            best = cost == plain.get(bye) or (cost == ahead.get(bye) and stays_playable(field, pairs, bye))
            verdict = check_round(field, tables(*((a.id, b.id) for a, b in pairs)), [bye] if bye else [])
            assert verdict.passed == best


@pytest.mark.parametrize(
    ("pairs", "byes", "message"),
    [
        (["AB", "AC"], ["D"], "A is seated twice"),
        (["AB"], [], "C is in the field but has no seat"),
        (["AB", "CZ"], ["D"], "Z is seated but is not in the field"),
        (["AB"], ["C", "D"], "a round has one at most"),
    ],
)
def test_it_names_bad_seating(pairs, byes, message):
    verdict = check_round(event("ABCD").next_field(), tables(*pairs), byes)
    assert any(message in fault.message for fault in verdict.faults)


def test_it_names_the_table_of_each_fault():
    field = event("ABCDEF", "A>B C>D E>F").next_field()
    assert faults(check_round(field, tables("AC", "BD", "EF"), [])) == [(FaultKind.REMATCH, 3)]
    assert faults(check_round(field, tables("AD", "CF", "EB"), [])) == [
        (kind, n) for kind in (FaultKind.LEADERS, FaultKind.GAPS) for n in (1, 2, 3)
    ]


def large_field(extra):
    crowd = [Contender(f"P{i}", 20) for i in range(300)]
    return Field((*extra, *crowd)), [(f"P{i}", f"P{i + 1}") for i in range(0, 300, 2)]


def test_gaps_that_it_cannot_prove_in_a_large_field_are_no_failure():
    field, crowd = large_field(event("ABCD", "A>B C>D", "A>C B>D").next_field().players)
    verdict = check_round(field, tables("AD", "BC", *crowd), [])
    assert (verdict.passed, verdict.gaps_proven) == (True, False)


def test_it_finds_wide_gaps_and_rematches_in_a_large_field():
    field, crowd = large_field(event("ABCD", "A>B C>D").next_field().players)
    assert faults(check_round(field, tables("AD", "CB", *crowd), [])) == [
        (FaultKind.GAPS, 1),
        (FaultKind.GAPS, 2),
    ]
    assert {kind for kind, _ in faults(check_round(field, tables("AB", "CD", *crowd), []))} == {
        FaultKind.REMATCH
    }


@pytest.mark.parametrize("size", [2, 5, 6, 9, 33, 300])
def test_verify_passes_our_own_events_with_or_without_as_paired(size):
    chances = Chances(draw=0.1, double_loss=0.05, walkover=0.05, drop=0.03)
    played = simulate(size, 6, Random(size).getrandbits(32), planned_rounds=6, chances=chances)
    for results in (played, replace(played, as_paired=[])):
        assert [(report.verdict.passed, report.later_changes) for report in verify(results)] == [
            (True, [])
        ] * 6


def test_verify_judges_a_round_as_paired_and_lists_a_later_correction():
    played = simulate(16, 3, 1, chances=Chances(draw=0, drop=0))
    first = played.rounds[0][0]
    played.rounds[0][0] = MatchResult(
        first.a, first.b, Outcome.B if first.outcome is Outcome.A else Outcome.A
    )
    reports = list(verify(played))
    assert all(report.verdict.passed for report in reports)
    assert [len(report.later_changes) for report in reports] == [0, 2, 2]
    assert not all(report.verdict.passed for report in verify(replace(played, as_paired=[])))
