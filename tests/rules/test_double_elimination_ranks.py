"""Double elimination by points: first place to the best of those still in, and the appendix for the rest."""

import pytest

from apps.rules.formats.base import RankStep
from apps.rules.formats.deciding_round import level_on_points
from tests.rules.stages import Stage

pytestmark = pytest.mark.rule("3.2.3")

# A has 9 points, and B is out on 5. C and D are in on 1.
DRAWN_TO_SURVIVE = "A>C B>D", "A>B C=D", "A>B C=D"
# B is out on 8, with A in on 6, C in on 1 and D in on 1.
LEADER_OUT = "B>C A=D", "B>D A=C", "A>B C=D", "A>B C=D"


def played(*rounds, **options):
    return Stage("double_elimination", "ABCD", **options).with_rounds(*rounds)


def steps(stage):
    return stage.format.rank_steps(stage.play, stage.format.standings(stage.play))


def test_drawing_to_survive_gains_nothing():
    stage = played(*DRAWN_TO_SURVIVE)
    assert [row.record.points for row in stage.format.standings(stage.play)] == [9, 5, 1, 1]
    assert (stage.places, steps(stage)[1:3]) == ("1A 2B 3C 4D", [RankStep.POINTS] * 2)


def test_first_place_goes_to_the_best_still_in_and_no_other_place_does():
    stage = played(*LEADER_OUT)
    assert (stage.places, steps(stage)[1:]) == ("1A 2B 3C 3D", [RankStep.LASTED, RankStep.POINTS, None])


def test_those_still_in_who_are_level_share_first_place_and_can_play_it_off():
    stage = played(*LEADER_OUT).drop("A")
    assert stage.places == "1C 1D 3B 4A"
    assert level_on_points(stage.play, stage.format.standings(stage.play)) == [["C", "D"]]


def test_the_last_player_left_stays_first_after_going_home():
    assert played(*LEADER_OUT).drop("AD").places == "1C 2B 3A 4D"
    assert played(*LEADER_OUT).drop("ADC").places == "1C 2B 3A 4D"


def test_a_drop_after_the_last_planned_round_forfeits_nothing():
    assert played(*LEADER_OUT, planned_rounds=4).drop("A").places == "1A 2B 3C 3D"


def test_in_a_top_cut_those_who_leave_at_the_same_step_still_share_a_place():
    assert played(*DRAWN_TO_SURVIVE, is_top_cut=True).places == "1A 1C 1D 4B"
