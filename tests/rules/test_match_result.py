from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.rules.match_formats import BEST_OF_THREE, DOUBLE_SIDED, ONE_GAME, GameScore
from apps.rules.match_result import Loss, Played, games_awarded, is_possible, result_of
from apps.rules.overtime import End, Plan, State, states_of
from apps.rules.results import Outcome

SEATS = {"a": frozenset({0}), "b": frozenset({1}), "ab": frozenset({0, 1})}


def losses(text):
    """As in "a B ab:1-0": a game loss for a, a match loss for b, and a game loss for both after 1–0."""
    found = []
    for word in text.split():
        who, _, games = word.partition(":")
        found.append(Loss(SEATS[who.lower()], who.isupper(), score(games)))
    return found


def score(text):
    return GameScore(*map(int, text.split("-"))) if text else None


def played(text, under="", rules=BEST_OF_THREE):
    return Played(rules.outcome_of(score(text)), score(text), games_awarded(losses(under)))


@pytest.mark.rule("10.1.3")
@pytest.mark.rule("10.1.4")
@pytest.mark.parametrize(
    ("given_losses", "outcome", "games"),
    [
        ("a", None, ""),
        ("a a", "b", "0-2"),
        ("a a:1-0", "b", "1-2"),
        ("b:1-1", "a", "2-1"),
        ("a b", None, ""),
        ("a b a", "b", "1-2"),
        ("ab", None, ""),
        ("ab a", None, ""),
        ("ab ab", "double_loss", ""),
        ("ab:1-1", "double_loss", ""),
        ("a B", "a", ""),
        ("a a B", "double_loss", ""),
        ("A B", "double_loss", ""),
    ],
)
def test_losses_in_a_best_of_three_give_one_result_in_any_order(given_losses, outcome, games):
    for order in permutations(losses(given_losses)):
        assert result_of(BEST_OF_THREE, None, order)[:2] == (outcome, score(games))


@pytest.mark.rule("10.1.3")
@pytest.mark.parametrize(
    ("entered", "under", "now", "outcome", "games"),
    [
        ("2-0", "", "a", "a", "2-1"),
        ("2-1", "", "a", "b", "1-2"),
        ("2-1", "", "b", "a", "2-1"),
        ("2-0", "", "b", "a", "2-0"),
        ("2-0", "", "a a", "b", "0-2"),
        ("1-1", "", "a", "b", "1-2"),
        ("1-0", "", "a", "draw", "1-1"),
        ("2-1", "a", "", "a", "2-0"),
        ("0-2", "a", "", None, ""),
        ("1-1", "a", "", "draw", "1-0"),
        ("1-1", "ab", "ab", "double_loss", ""),
        ("2-0", "ab", "ab", "a", "2-0"),
        ("2-0", "", "A", "b", ""),
    ],
)
def test_what_was_played_outlasts_the_losses_that_come_and_go(entered, under, now, outcome, games):
    assert result_of(BEST_OF_THREE, played(entered, under), losses(now))[:2] == (outcome, score(games))


@pytest.mark.parametrize(
    ("entered", "now", "outcome", "games"),
    [
        ("2-0", "a", "draw", "1-1"),
        ("1-1", "a", "b", "0-2"),
        ("0-2", "a", "b", "0-2"),
        ("2-0", "ab", "a", "1-0-1"),
    ],
)
def test_where_both_games_are_played_a_loss_takes_the_place_of_one(entered, now, outcome, games):
    found = result_of(DOUBLE_SIDED, played(entered, rules=DOUBLE_SIDED), losses(now))
    assert found[:2] == (outcome, score(games))


@pytest.mark.rule("6.3")
def test_only_a_match_that_nothing_has_decided_is_a_walkover():
    assert result_of(BEST_OF_THREE, None, losses("b"), [0]) == ("b", None, False, True)
    assert result_of(ONE_GAME, None, [], [0, 1]) == ("double_loss", None, False, True)
    assert result_of(ONE_GAME, None, losses("b"), [0]) == ("a", None, True, False)
    assert result_of(ONE_GAME, Played(Outcome.A), [], [0]) == ("a", None, False, False)


@pytest.mark.rule("10.1.3")
@pytest.mark.parametrize(
    ("now", "possible"),
    [
        ("a", "a b draw 2-1 0-2 1-2"),
        ("ab", "a b draw 2-0 0-2"),
        ("ab a", "b draw 0-2"),
        ("a b", "a b draw 2-1 1-2"),
    ],
)
def test_only_results_that_count_the_lost_games_can_be_entered(now, possible):
    offered = {text: (Outcome(text), None) for text in ("a", "b", "draw")}
    offered |= {text: played(text)[:2] for text in ("2-0", "2-1", "0-2", "1-2")}
    found = [text for text, result in offered.items() if is_possible(BEST_OF_THREE, losses(now), *result)]
    assert found == possible.split()


@pytest.mark.rule("5.6.1")
def test_the_panel_counts_the_games_lost_by_penalty():
    states = states_of(Plan(BEST_OF_THREE, True, False, False, games_awarded(losses("a"))))
    assert [step for step in states[State()] if step.startswith("in_game")] == ["in_game-0-1", "in_game-1-1"]
    assert states[states[State()]["in_game-0-1"]]["won_b"] == End("b", (0, 2, 0))
    states = states_of(Plan(BEST_OF_THREE, True, True, False, games_awarded(losses("ab a"))))
    assert states[states[State()]["in_game-0-1"]]["won_a"].outcome == "double_loss"


@given(
    st.sampled_from([ONE_GAME, BEST_OF_THREE, DOUBLE_SIDED]),
    st.lists(st.sampled_from(["a", "b", "ab", "a:1-0", "b:1-0", "a:0-1", "A", "B"]), max_size=4),
    st.sampled_from(
        [None, *((a, b, d) for a in range(3) for b in range(3) for d in range(2) if a + b + d <= 3)]
    ),
)
def test_a_derived_score_is_one_that_the_format_can_have_and_two_lost_games_never_win(rules, words, games):
    in_force, entered = losses(" ".join(words)), None
    if games and sum(games) <= rules.most_games and max(games) <= rules.wins_needed:
        whole = GameScore(*games[:2], rules.most_games - sum(games[:2]) if rules.swaps_sides else games[2])
        entered = Played(rules.outcome_of(whole), whole if rules.most_games > 1 else None)
    found = result_of(rules, entered, in_force)
    assert found == result_of(rules, entered, in_force[::-1])
    assert found.score is None or rules.outcome_of(found.score) is found.outcome
    for seat, outcome in enumerate("ab"):
        lost = sum(rules.wins_needed if loss.is_match else 1 for loss in in_force if seat in loss.seats)
        assert lost < rules.wins_needed or found.outcome != outcome
