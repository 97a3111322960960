import pytest

from apps.rules.match_formats import BEST_OF_THREE, ONE_GAME
from apps.rules.overtime import End, Plan, State, states_of, step_for_life
from apps.rules.penalties import INFRACTIONS, suggest
from apps.rules.standings import ranks_without

THREE_TURNS = "next next next next"  # the turn in which time ran out, and three more
SIX_TURNS = "next next next next next next"


def walk(plan, steps):
    states, now = states_of(plan), State()
    for step in steps.split():
        now = states[now][step]
    return now


@pytest.mark.rule("5.6.1")
@pytest.mark.parametrize(
    ("rules", "steps", "end"),
    [
        (ONE_GAME, "between_games-0-0", End("draw")),
        (ONE_GAME, "in_game-0-0 next won_b", End("b")),
        (ONE_GAME, f"in_game-0-0 {THREE_TURNS} level level won_a", End("a")),
        (BEST_OF_THREE, "between_games-1-0", End("draw", (1, 0, 0))),
        (BEST_OF_THREE, f"in_game-0-0 {THREE_TURNS} won_a", End("draw", (1, 0, 0))),
        (BEST_OF_THREE, f"in_game-1-0 {THREE_TURNS} won_a", End("a", (2, 0, 0))),
        (BEST_OF_THREE, f"in_game-1-0 {THREE_TURNS} won_b", End("draw", (1, 1, 0))),
        (BEST_OF_THREE, f"in_game-1-1 {THREE_TURNS} won_b", End("b", (1, 2, 0))),
        (BEST_OF_THREE, "in_game-0-1 next next cap", End("draw", (0, 1, 0))),
    ],
)
def test_extra_turns_decide_the_game_and_not_always_the_match(rules, steps, end):
    assert walk(Plan(rules, True, False, True), steps) == end


@pytest.mark.rule("5.6.1")
def test_life_is_compared_only_after_three_whole_extra_turns():
    plan = Plan(ONE_GAME, True, False, False)
    moves = [states_of(plan)[walk(plan, "in_game-0-0" + " next" * turns)] for turns in range(5)]
    assert ["level" in found for found in moves] == [False] * 4 + [True]
    assert not any("cap" in found for found in moves)
    assert [step_for_life(*life) for life in ((9, 3), (3, 9), (4, 4))] == ["won_a", "won_b", "level"]


@pytest.mark.rule("5.6.2")
def test_the_extra_game_follows_a_drawn_match_and_its_winner_takes_it():
    plan, drawn = Plan(BEST_OF_THREE, True, True, True), f"in_game-0-0 {THREE_TURNS} won_a"
    assert walk(plan, f"{drawn} {SIX_TURNS} level won_b") == End("b")
    assert walk(plan, f"{drawn} next cap") == End("draw")
    assert "level" not in states_of(plan)[walk(plan, drawn + " next" * 5)]
    assert walk(plan, f"in_game-1-0 {THREE_TURNS} won_a") == End("a", (2, 0, 0))


@pytest.mark.rule("5.6")
def test_with_no_extra_turns_an_unfinished_match_is_a_draw():
    (moves,) = states_of(Plan(BEST_OF_THREE, False, False, False)).values()
    assert {end.outcome for end in moves.values()} == {"draw"}


@pytest.mark.rule("10.1.2")
@pytest.mark.rule("10.1.3")
@pytest.mark.rule("10.1.4")
def test_lateness_is_a_warning_up_to_5_minutes_and_a_game_loss_up_to_10():
    assert [suggest(INFRACTIONS["late"], [], minutes).level for minutes in (1, 5, 6, 10, 11)] == [
        2,
        2,
        3,
        3,
        4,
    ]


@pytest.mark.rule("10.1")
@pytest.mark.parametrize(
    ("infraction", "earlier", "level"),
    [
        ("small_mistake", [("late", 4)], 1),
        ("small_mistake", [("small_mistake", 1), ("small_mistake", 2)], 3),
        ("stalling", [("stalling", 2)], 5),
        ("stalling", [("stalling", 5)], 5),
        ("bribery", [("bribery", 6)], 6),
    ],
)
def test_a_repeat_suggests_the_next_level(infraction, earlier, level):
    assert suggest(INFRACTIONS[infraction], earlier).level == level


@pytest.mark.rule("10.1.6")
def test_those_below_an_unranked_player_move_up_and_ties_stay():
    ranks = dict(zip("ABCDE", (1, 2, 2, 4, 5), strict=True))
    assert ranks_without(ranks, "B") == {"A": 1, "C": 2, "D": 3, "E": 4}
    assert ranks_without(ranks, "AD") == {"B": 1, "C": 1, "E": 3}
