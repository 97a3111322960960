from collections import Counter
from dataclasses import replace

import pytest

from apps.rules.checker import check_draw
from apps.rules.field import Reason, Table
from apps.rules.play import Bout, Draw
from tests.rules.stages import Stage

pytestmark = pytest.mark.rule("3.1.2")


@pytest.mark.parametrize(
    ("key", "next_match", "waiting"), [("winner_stays", "AC", "CDB"), ("loser_stays", "BC", "CDA")]
)
def test_one_player_keeps_the_table_and_the_other_joins_the_queue(key, next_match, waiting):
    stage = Stage(key, "ABCD").round("A")
    assert ("".join(stage.format.casual_tables(stage.play).waiting), stage.meetings()) == (
        waiting,
        [next_match],
    )


def test_the_cap_ends_a_streak():
    stage = Stage("winner_stays", "ABCDE", streak_cap=2).round("A").round("A")
    assert ("".join(stage.format.casual_tables(stage.play).waiting), stage.meetings()) == ("DEBCA", ["DE"])


def test_after_a_draw_both_leave_the_table():
    assert Stage("winner_stays", "ABCD").round(drawn="A").meetings() == ["CD"]


def test_two_who_have_just_met_wait_for_another_table_if_there_is_one():
    stage = Stage("winner_stays", "ABCD", tables=2).round()
    first, second = stage.play.rounds[0]
    assert stage.meetings() == ["AD", "CB"]
    stage.play = replace(stage.play, rounds=[[first, second._replace(result=None, ended=None)]])
    assert stage.meetings() == []
    assert Stage("winner_stays", "AB").round().meetings() == ["AB"]


def test_two_winners_with_nobody_waiting_play_each_other():
    assert Stage("winner_stays", "ABCD", tables=2).round().drop("BD").meetings() == ["AC"]


def test_someone_who_comes_back_joins_the_end_of_the_queue():
    stage = Stage("winner_stays", "ABCD").round("A")
    stage.play = replace(stage.play, arrived={"A": 99})
    assert "".join(stage.format.casual_tables(stage.play).waiting) == "CDBA"


def test_the_checker_refuses_a_jump_in_the_queue_and_a_table_in_use():
    stage = Stage("winner_stays", "ABCD").round("A").round("A")
    assert not check_draw("winner_stays", stage.play, Draw((Table(1, "A", "B"),))).passed
    busy = replace(stage.play, rounds=[[Bout("A", "B", table=1)]])
    assert not check_draw("winner_stays", busy, Draw((Table(1, "C", "D"),))).passed


def test_random_pairing_repeats_nobody_until_it_must_and_then_evenly():
    stage = Stage("random", "ABCDEF")
    for meetings_each in (1, 2):
        for seed in range(5):
            stage.round(seed=seed)
        counts = Counter(frozenset(bout[:2]) for bout in stage.play.bouts())
        assert (len(counts), set(counts.values())) == (15, {meetings_each})


def test_random_pairing_remembers_matches_that_had_no_result():
    stage = Stage("random", "ABCD")
    stage.play = replace(
        stage.play, rounds=[[Bout("A", "B"), Bout("C", "D")], [Bout("A", "C"), Bout("B", "D")]]
    )
    assert {"".join(sorted(meeting)) for meeting in stage.meetings()} == {"AD", "BC"}


@pytest.mark.rule("6.3")
def test_in_a_round_robin_a_drop_gives_each_remaining_opponent_a_walkover():
    stage = Stage("round_robin", "ABCD").round().drop("A")
    assert [bye.reasons for bye in stage.draw().byes] == [(Reason.OPPONENT_LEFT,)]
    assert {p: record.byes for p, record in stage.finish().play.records.items()} == {
        "A": 0,
        "B": 0,
        "C": 1,
        "D": 1,
    }
