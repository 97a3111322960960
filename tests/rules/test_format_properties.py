"""Every format, played to its end for 2 to 130 players with draws, drops, byes and double losses."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from apps.rules.checker import check_draw
from apps.rules.formats import FORMATS
from apps.rules.formats.bracket_shapes import bracket_size
from apps.rules.play import Decider, Options
from apps.rules.rounds import recommended_rounds
from apps.rules.simulator import Chances
from benchmarks.simulate_stage import new_play, simulate_stage

SIZES = range(2, 131)
CALM = Chances(draw=0, drop=0)
ROUGH = Chances(draw=0.12, double_loss=0.08, walkover=0.05, drop=0.03)
LIVES = {"single_bracket": 1, "single_redrawn": 1, "double_bracket": 2, "double_elimination": 2}
ENDLESS = 400


def random_play(key, size, rng):
    options = Options(
        planned_rounds=recommended_rounds(size) if key == "swiss" else None,
        by_hand=key.endswith("bracket") and rng.random() < 0.3,
        places_played=rng.choice([2, 4, 8, 256]),
        decider=rng.choice(list(Decider)),
        draw_is_loss=rng.random() < 0.5,
        tables=rng.randint(1, size),
        streak_cap=rng.choice([None, 1, 3]),
    )
    play = new_play(size, options)
    if options.by_hand:
        lines = sorted(rng.sample(range(1, bracket_size(size) + 1), size))
        play = replace(play, seeds=dict(zip(play.seeds, lines, strict=True)))
    return play


def played_out(key, size, chances, seed=0):
    rng = Random(f"{key}/{size}/{seed}")
    play = random_play(key, size, rng)
    rounds = play.options.planned_rounds or (ENDLESS if key in LIVES or key == "round_robin" else 8)
    for draw, after in simulate_stage(FORMATS[key], play, rng.getrandbits(32), chances, rounds):
        play = after
        seated = [player for table in draw.tables for player in table[1:3]] + [
            bye.player for bye in draw.byes
        ]
        assert len(seated) == len(set(seated)), (key, size)
    assert len(play.rounds) < ENDLESS, (key, size)
    return play


def losses_of(key, play):
    if key == "double_elimination":
        return {p: r.losses + r.draws * play.options.draw_is_loss for p, r in play.records.items()}
    lost = (p for bout in play.bouts() if bout.b for p in (bout.a, bout.b) if p != bout.winner)
    return dict.fromkeys(play.seeds, 0) | Counter(lost)


def assert_everyone_is_placed(standings, play):
    assert sorted(row.player for row in standings) == sorted(play.seeds)
    assert all(row.rank == 1 + sum(other.rank < row.rank for other in standings) for row in standings)


@pytest.mark.slow("random", keep_first=True)
@pytest.mark.parametrize("key", [key for key, found in FORMATS.items() if key not in LIVES])
def test_nobody_is_seated_twice_and_everyone_is_placed(key):
    for size in SIZES:
        play = played_out(key, size, ROUGH)
        assert_everyone_is_placed(FORMATS[key].standings(play), play)


@pytest.mark.slow("random", keep_first=True)
@pytest.mark.rule("3.2.2")
@pytest.mark.rule("3.2.3")
@pytest.mark.parametrize("key", LIVES)
def test_an_elimination_ends_with_nobody_stuck_or_out_with_too_few_losses(key):
    for size, seed in [(n, run) for n in SIZES for run in range(30 if n < 10 else 1)]:
        play = played_out(key, size, ROUGH, seed)
        standings, losses = FORMATS[key].standings(play), losses_of(key, play)
        assert_everyone_is_placed(standings, play)
        survivors = [player for player in play.present if losses[player] < LIVES[key]]
        assert len(survivors) <= 1, (size, seed)
        assert all(row.rank == 1 for row in standings if row.player in survivors), (size, seed)
        if LIVES[key] == 2:
            assert max(losses.values()) <= 2, (size, seed)


@pytest.mark.slow("random")
@pytest.mark.parametrize("key", LIVES)
def test_an_undisturbed_elimination_has_one_champion(key):
    for size in SIZES:
        play = played_out(key, size, CALM)
        assert [row.rank for row in FORMATS[key].standings(play)[:2]] == [1, 2], size
        if key != "double_elimination":
            assert len(play.rounds) <= FORMATS[key].most_rounds(size, play.options), size


@pytest.mark.parametrize("key", ["single_bracket", "single_redrawn"])
def test_playing_for_every_place_leaves_none_shared(key):
    for size in range(2, 70):
        *_, (_, play) = simulate_stage(
            FORMATS[key], new_play(size, Options(places_played=128)), size, CALM, ENDLESS
        )
        assert [row.rank for row in FORMATS[key].standings(play)] == list(range(1, size + 1))


@pytest.mark.rule("3.2.4")
def test_in_a_round_robin_everyone_who_stays_meets_everyone_who_stays_once():
    for size in range(2, 41):
        play = played_out("round_robin", size, Chances(draw=0.1, walkover=0.01, drop=0.01))
        met = Counter(frozenset((bout.a, bout.b)) for bout in play.bouts() if bout.b)
        assert max(met.values()) == 1
        assert all(frozenset(pair) in met for pair in combinations(play.present, 2)), size


@pytest.mark.rule("3.1.2")
@pytest.mark.parametrize("key", ["winner_stays", "loser_stays"])
def test_in_a_queue_everyone_gets_to_play(key):
    for size in range(2, 41):
        *_, (_, play) = simulate_stage(
            FORMATS[key], new_play(size, Options(tables=1 + size // 6)), size, CALM, 14
        )
        assert all(len(record.opponents) >= 2 for record in play.records.values()), size


@pytest.mark.parametrize(
    "key", ["swiss", "single_bracket", "double_bracket", "double_elimination", "single_redrawn"]
)
def test_the_checker_refuses_a_round_in_which_a_winner_and_a_loser_change_places(key):
    format_ = FORMATS[key]
    ((_, play),) = simulate_stage(format_, new_play(16, Options(places_played=16)), 1, CALM, 1)
    draw = format_.pair(play, 1)
    first, *middle, last = draw.tables
    swapped = replace(draw, tables=(first._replace(b=last.b), *middle, last._replace(b=first.b)))
    assert check_draw(key, play, draw).passed
    assert not check_draw(key, play, swapped).passed


@pytest.mark.parametrize(
    "key", [key for key, found in FORMATS.items() if found.has_matches and key != "free_play"]
)
def test_the_checker_refuses_a_dropped_player_and_a_player_seated_twice(key):
    play = new_play(8, Options(tables=4))
    draw = FORMATS[key].pair(play, 1)
    first, second, *rest = draw.tables
    assert not check_draw(key, replace(play, left={first.a: 1}), draw).passed
    assert not check_draw(key, play, replace(draw, tables=(first, second._replace(a=first.a), *rest))).passed
