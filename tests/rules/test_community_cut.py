"""The top cut in the community's results JSON."""

import copy
from dataclasses import replace
from random import Random

import pytest

from apps.rules.formats import FORMATS
from apps.rules.play import Options
from apps.rules.profiles import NETRUNNER
from apps.rules.results_file import FileError
from apps.rules.results_file.community_writer import community_to_json
from apps.rules.results_file.model import FileCut
from apps.rules.simulator import Chances, simulate
from benchmarks.simulate_stage import new_play, simulate_stage
from tests.rules import cuts
from tests.rules.cuts import SEATS, file_with_cut, unfinished
from tests.rules.test_community_file import read

pytestmark = pytest.mark.rule("3.2.4")

SHAPES = {
    **dict.fromkeys((cuts.TOP_3, cuts.SINGLE_4, cuts.THIRD_PLACE, cuts.SINGLE_6), "single_bracket"),
    cuts.OTHER_HALVES: "single_bracket",
    cuts.LADDER: "single_redrawn",
    **dict.fromkeys(cuts.DOUBLES, "double_bracket"),
}


def places(document):
    return " ".join(f"{rank}:{row.player}" for rank, row in read(document).listed_standings())


def stated(document):
    return [str(row["id"]) for row in document["eliminationPlayers"]]


def ranked(results):
    return [row.player for _, row in results.listed_standings()][: len(results.cut.play.seeds)]


def told(results):
    return " ".join(map(str, results.remarks))


def test_the_winner_of_the_cut_is_first_and_the_swiss_orders_the_rest():
    assert places(file_with_cut(cuts.SINGLE_4)) == "1:4 2:3 3:1 3:2 5:5 6:6"
    assert places(file_with_cut(cuts.TOP_3)) == "1:3 2:1 3:2 4:4 5:5"
    assert places(file_with_cut(cuts.DOUBLE_8)) == "1:8 2:7 3:6 4:5 5:3 5:4 7:1 7:2 9:9 10:10"


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("lists_players", [True, False])
def test_the_games_give_the_places_that_the_file_states(shape, lists_players):
    for seed in range(12):
        given = file_with_cut(shape, seed)
        results = read(given if lists_players else given | {"eliminationPlayers": []})
        assert (results.cut.format, results.cut.is_over, told(results)) == (SHAPES[shape], True, "")
        assert ranked(results) == stated(given)
        kept = [{bout.a, bout.b} for bout in results.cut.play.bouts() if bout.b]
        listed = [
            {str(game[seat]["id"]) for seat in SEATS} for games in given["rounds"][1:] for game in games
        ]
        assert sorted(map(sorted, kept)) == sorted(map(sorted, listed))


@pytest.mark.parametrize("shape", [cuts.TOP_3, cuts.SINGLE_6, cuts.OTHER_HALVES, *cuts.DOUBLES])
def test_a_cut_that_is_not_over_keeps_its_format_and_its_players(shape):
    whole = file_with_cut(shape, 5)
    for rounds in range(1, len(whole["rounds"]) - 1):
        cut = read(unfinished(whole, rounds)).cut
        assert (cut.format, cut.is_over, len(cut.play.seeds)) == (SHAPES[shape], False, whole["cutToTop"])


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape != cuts.THIRD_PLACE])
def test_games_that_name_no_winner_get_theirs_from_the_rest_of_the_cut(shape):
    for seed in range(8):
        given = file_with_cut(shape, seed)
        blank = copy.deepcopy(given)
        for seat in (game[key] for games in blank["rounds"][1:] for game in games for key in SEATS):
            seat["winner"] = None if seed % 2 else False
        assert read(blank).cut == read(given).cut
        assert "names no winner" in told(read(blank))


def test_the_flat_games_of_aesops_tables_are_read_with_or_without_a_flag():
    given = file_with_cut(cuts.DOUBLE_4, 1)

    def flat(game):
        seats = [game[key] for key in SEATS]
        ids = {f"{seat['role']}Player": seat["id"] for seat in seats}
        return ids | {"winner_id" if seat["winner"] else "loser_id": str(seat["id"]) for seat in seats}

    rounds = [
        [flat(game) | {"tableNumber": game["table"]} for game in games] for games in given["rounds"][1:]
    ]
    results = read(given | {"rounds": [given["rounds"][0], *rounds], "eliminationPlayers": []})
    assert (results.cut, len(results.rounds), told(results)) == (read(given).cut, 1, "")


def test_with_no_second_final_the_challenger_who_won_the_first_is_champion():
    files = (file_with_cut(cuts.DOUBLE_4, seed, second_final=False) for seed in range(20))
    given = next(file for file in files if "walkovers" in told(read(file)))
    assert (ranked(read(given)), read(given).cut.is_over) == (stated(given), True)


def test_a_needless_second_final_with_no_result_is_nothing():
    given = file_with_cut(cuts.DOUBLE_4)
    (extra,) = copy.deepcopy(given["rounds"][-1])
    for key in SEATS:
        extra[key]["winner"] = None
    results = read(given | {"rounds": [*given["rounds"], [extra]]})
    assert (results.cut, told(results)) == (read(given).cut, "")


@pytest.mark.parametrize("shape", SHAPES)
def test_places_without_games_are_kept_as_walkovers(shape):
    given = file_with_cut(shape, 2)
    results = read(given | {"rounds": given["rounds"][:1]})
    assert (ranked(results)[:2], results.cut.is_over) == (stated(given)[:2], True)
    assert set(ranked(results)[:4]) == set(stated(given)[:4])
    assert all(bout.result.b is None for bout in results.cut.play.bouts())
    assert "walkovers" in told(results)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_champion_outlasts_any_one_game_that_is_missing_or_unreadable(shape):
    given = file_with_cut(shape, 3)
    for number, games in list(enumerate(given["rounds"]))[1:]:
        for index, game in enumerate(games):
            for instead in ([], [game | {"player1": {"id": 999}}]):
                rounds = [*given["rounds"]]
                rounds[number] = games[:index] + instead + games[index + 1 :]
                first, second, *_ = read(given | {"rounds": rounds}).listed_standings()
                assert (first[1].player, second[0]) == (stated(given)[0], 2)


def test_games_that_fit_no_bracket_still_give_their_last_winner():
    given = file_with_cut("1-2 3-4 | 1-3 2-4 | 1-4 2-3 | 1-2 | 1-3 | 1-4 | 2-3") | {"eliminationPlayers": []}
    assert (ranked(read(given))[:2], "fit no bracket" in told(read(given))) == (["3", "2"], True)


def test_odd_games_make_no_champion_while_the_file_leaves_first_place_open():
    given = unfinished(file_with_cut("1-2 3-4 | 1-3 2-4 | 1-4 2-3 | 1-2 | 1-3 | 1-4 | 2-3"), 6)
    assert (read(given).cut.is_over, "has no place in the bracket" in told(read(given))) == (False, True)


def test_the_games_are_the_authority_and_other_ranks_are_told():
    given = file_with_cut(cuts.SINGLE_4)
    by_seed = [row | {"rank": row["seed"]} for row in given["eliminationPlayers"]]
    results = read(given | {"eliminationPlayers": by_seed})
    assert (ranked(results)[0], "ranks another player first" in told(results)) == ("4", True)


def test_a_cut_that_has_not_begun_is_left_out_and_told():
    results = read(unfinished(file_with_cut(cuts.DOUBLE_4), 0))
    assert (results.cut, told(results)) == (None, "The top cut is left out: these are the Swiss rounds.")


@pytest.mark.slow("random")
def test_no_value_in_a_cut_crashes_the_reader():
    odd = [None, True, False, -1, 0, 1, 2, 3, 5, 10**30, "", "x", "2", [], {}, [None]]
    rng, with_cut = Random(0), 0
    for _ in range(600):
        given = file_with_cut(rng.choice([s for s in SHAPES if s != cuts.DOUBLE_16]), rng.random())
        given["torikumi"] = rng.choice(
            [None, {"cut": {"format": rng.choice([*FORMATS]), "places_played": 4}}]
        )
        games = [game for games in given["rounds"][1:] for game in games]
        holders = [
            given,
            *given["eliminationPlayers"],
            *games,
            *(game[key] for game in games for key in SEATS),
        ]
        for holder in rng.sample(holders, rng.randint(1, 6)):
            holder[rng.choice(list(holder))] = rng.choice(odd)
        try:
            results = read(given)
        except FileError:
            continue
        with_cut += results.cut is not None
        assert sorted(row.player for _, row in results.listed_standings()) == sorted(
            p.id for p in results.players
        )
        for bouts in results.cut.play.rounds if results.cut else ():
            seated = [player for bout in bouts for player in (bout.a, bout.b) if player]
            assert len(seated) == len(set(seated))
    assert with_cut > 400


@pytest.mark.parametrize("key", [key for key, found in FORMATS.items() if found.can_be_top_cut])
@pytest.mark.parametrize("size", [2, 3, 4, 5, 8])
def test_our_own_cut_reads_back_after_every_round(key, size):
    swiss = simulate(9, 2, 1, chances=Chances(drop=0), profile=NETRUNNER)
    through = [row.player for row in swiss.standings()][:size]
    for seed in range(10):
        options = Options(is_top_cut=True, places_played=(2, 4, 8)[seed % 3] if "single" in key else 2)
        start = replace(new_play(through, options), scoring=swiss.scoring, has_sides=True)
        chances = Chances(draw=0.1, double_loss=0.05, walkover=0.05, drop=0.06)
        for _, play in simulate_stage(FORMATS[key], start, seed, chances, 30):
            players = [player._replace(dropped=player.id in play.left) for player in swiss.players]
            event = replace(swiss, players=players, cut=FileCut(key, play))
            again = read(community_to_json(event))
            assert (again.cut.format, again.cut.is_over, told(again)) == (key, event.cut.is_over, "")
            assert again.listed_standings() == event.listed_standings()


def test_ranks_are_written_from_1_to_n_and_level_players_in_the_order_of_their_seeds():
    given = file_with_cut(cuts.SINGLE_4)
    for bye in given["rounds"][0]:
        bye["player1"]["combinedScore"] = 6
    given["players"].reverse()
    written = community_to_json(read(given))
    assert [(p["rank"], p["id"]) for p in written["players"]] == list(enumerate([1, 2, 3, 4, 6, 5], start=1))
    assert [(p["rank"], p["id"]) for p in written["eliminationPlayers"]] == [(1, 4), (2, 3), (3, 1), (4, 2)]


@pytest.mark.parametrize("shape", [cuts.TOP_3, cuts.SINGLE_6, cuts.LADDER, cuts.DOUBLE_6])
@pytest.mark.parametrize("seed", range(8))
def test_the_champion_stands_where_the_last_games_were_never_entered(shape, seed):
    given = file_with_cut(shape, seed)
    champion = str(given["eliminationPlayers"][0]["id"])
    for kept in range(2, len(given["rounds"])):
        rank, first = read(given | {"rounds": given["rounds"][:kept]}).listed_standings()[0]
        assert (rank, first.player) == (1, champion), kept
