from dataclasses import replace
from fractions import Fraction as F
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apps.rules.profiles import ACG
from apps.rules.scoring import Scoring
from apps.rules.simulator import Chances, simulate
from apps.rules.tiebreakers import win_rate
from tests.rules.notation import event

pytestmark = pytest.mark.rule("ranking")


def rows(results):
    return [(row.rank, row.player, row.record.points, *row.exact) for row in results.standings()]


def test_points_then_omwp_then_oomwp():
    assert rows(event("ABCDE", "A>B C=D E", "A>E B>C D")) == [
        (1, "A", 6, F(1, 2), F(333, 400)),
        (2, "E", 4, F(1), F(1, 2)),
        (3, "B", 4, F(133, 200), F(599, 1200)),
        (4, "D", 3, F(33, 100), F(299, 600)),
        (5, "C", 1, F(299, 600), F(199, 400)),
    ]


def test_players_level_on_everything_share_the_rank():
    assert [row[0] for row in rows(event("ABCDEF", "A>B C>D E=F"))] == [1, 1, 3, 3, 5, 5]


def test_without_opponents_the_tiebreakers_are_zero():
    results = event("AB", "A")
    assert rows(results) == [(1, "A", 3, 0, 0), (2, "B", 0, 0, 0)]
    assert [win_rate(record, ACG.scoring) for record in results.records().values()] == [1, None]


def test_someone_met_twice_counts_twice_and_dropped_players_still_count():
    omwp = {row[1]: row[3] for row in rows(event("ABC", "A>B", "A>B", "C>A", dropped="B"))}
    assert omwp["A"] == (F(1, 3) + F(1, 3) + 1) / 3


def test_a_regulation_may_count_own_byes():
    rounds = ("A>B C", "A>C B")
    counted = replace(ACG.scoring, own_byes_counted=True)
    assert rows(event("ABC", *rounds))[0][3] == F(1, 3)
    assert rows(event("ABC", *rounds, scoring=counted))[0][3] == F(2, 3)


scorings = st.builds(
    Scoring,
    win=st.integers(1, 7),
    loss=st.integers(0, 3),
    draw=st.integers(0, 3),
    bye=st.integers(0, 7),
    win_rate_floor=st.sampled_from([F(0), F(33, 100), F(1, 3), F(1)]),
    own_byes_counted=st.booleans(),
)


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.integers(2, 40), st.integers(0, 8), scorings)
def test_scaled_integers_agree_with_plain_fractions(seed, size, rounds, scoring):
    chances = Chances(draw=0.1, double_loss=0.05, walkover=0.05, drop=0.05)
    results = replace(simulate(size, rounds, seed, chances=chances), scoring=scoring)
    records = results.records()

    def over_opponents(value):
        return {p: mean(map(value, r.opponents)) if r.opponents else 0 for p, r in records.items()}

    def rate(player):
        record = records[player]
        left_out = 0 if scoring.own_byes_counted else record.byes
        matches = len(record.opponents) + record.byes - left_out
        return max(F(record.points - left_out * scoring.bye, matches * scoring.win), scoring.win_rate_floor)

    omwp = over_opponents(rate)
    oomwp = over_opponents(omwp.get)
    keys = {p: (records[p].points, omwp[p], oomwp[p]) for p in records}
    expected = [(1 + sum(other > key for other in keys.values()), p, *key) for p, key in keys.items()]
    assert rows(results) == sorted(expected)
