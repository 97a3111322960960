from dataclasses import replace
from itertools import product

import pytest

from apps.rules.errors import RulesError
from apps.rules.match_formats import BEST_OF_THREE, ONE_GAME, GameScore
from apps.rules.profiles import ACG, GATE_RULER
from apps.rules.results import Outcome
from apps.rules.rounds import recommended_rounds, won_every_match
from tests.rules.notation import event


def points(results):
    return {player: record.points for player, record in results.records().items()}


@pytest.mark.rule("3.2.0")
def test_a_win_is_three_points_a_loss_one_and_a_draw_none():
    assert list(points(event("ABCDEFGH", "A>B C=D E!F G")).values()) == [3, 1, 0, 0, 1, 1, 3, 0]


@pytest.mark.rule("6.3")
def test_a_walkover_is_no_meeting_and_gives_the_leaver_nothing():
    records = event("AB", "A/B").records()
    assert (records["A"].points, records["A"].byes, records["A"].opponents) == (3, 1, [])
    assert (records["B"].points, records["B"].losses, records["B"].opponents) == (0, 0, [])


@pytest.mark.rule("3.2.0")
def test_only_acg_minds_a_draw_that_is_worth_more_than_a_loss():
    assert not ACG.rewards_stalling(ACG.scoring)
    assert not ACG.rewards_stalling(replace(ACG.scoring, draw=1))
    assert ACG.rewards_stalling(GATE_RULER.scoring)
    assert not GATE_RULER.rewards_stalling(GATE_RULER.scoring)


def possible_scores(match_format):
    outcomes = {}
    for score in product(range(-1, 5), repeat=3):
        try:
            outcomes[score] = match_format.outcome_of(GameScore(*score))
        except RulesError:
            continue
    return outcomes


@pytest.mark.rule("3.3.1")
def test_one_game_decides_a_single_match():
    assert possible_scores(ONE_GAME) == {(1, 0, 0): "a", (0, 1, 0): "b", (0, 0, 1): "draw", (0, 0, 0): "draw"}


@pytest.mark.rule("3.3.3")
def test_only_two_wins_take_a_best_of_three():
    outcomes = possible_scores(BEST_OF_THREE)
    assert {score for score in outcomes if outcomes[score] == "a"} == {(2, 0, 0), (2, 1, 0), (2, 0, 1)}
    assert {score for score in outcomes if outcomes[score] == "b"} == {(0, 2, 0), (1, 2, 0), (0, 2, 1)}
    assert not {(2, 2, 0), (3, 0, 0), (2, 1, 1), (1, 1, 2)} & set(outcomes)


@pytest.mark.rule("5.6")
@pytest.mark.parametrize(
    "score", [(0, 0, 1), (0, 0, 2), (0, 0, 3), (1, 1, 0), (1, 0, 0), (1, 0, 1), (1, 0, 2)]
)
def test_fewer_than_two_wins_is_a_draw(score):
    assert BEST_OF_THREE.outcome_of(GameScore(*score)) is Outcome.DRAW


@pytest.mark.rule("5.6")
@pytest.mark.parametrize(
    ("outcome", "score"),
    [(Outcome.A, GameScore(1, 0)), (Outcome.BYE, None), (None, None), (Outcome.B, GameScore(2, 1))],
)
def test_a_report_that_cannot_be_is_refused(outcome, score):
    with pytest.raises(RulesError):
        BEST_OF_THREE.settle(outcome, score)


@pytest.mark.rule("rounds")
def test_recommended_rounds():
    expected = {
        2: 1,
        3: 3,
        4: 3,
        8: 3,
        9: 4,
        16: 4,
        17: 5,
        32: 5,
        33: 6,
        64: 6,
        128: 7,
        256: 8,
        512: 9,
        513: 10,
    }
    assert {players: recommended_rounds(players) for players in expected} == expected
    assert recommended_rounds(8192) == 13


@pytest.mark.rule("3.2.1")
def test_a_bye_keeps_a_player_unbeaten_and_a_draw_or_a_missed_round_does_not():
    records = event("ABCDEF", "A>B C=D E", "A>C E>D F>B").records()
    assert won_every_match(records, 2) == ["A", "E"]
