"""Events of games with sides or with ways to win, through the services."""

from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.auditlog.undo import undo
from apps.events.gate import Done, command
from apps.events.permissions import Action
from apps.infra.errors import Forbidden, Invalid, NeedsReason, Refusal, Stale
from apps.pairings import top_cut
from apps.pairings.amendments import corrections, manual_pairing
from apps.pairings.amendments.re_pair import Remedy, repair_round
from apps.pairings.amendments.sides import choose_side, set_side
from apps.pairings.casual_tables import start_match
from apps.pairings.scores import forfeits, staff_entry
from apps.pairings.scores.games import PlayedGame, parse_games
from apps.pairings.scores.self_reports import accept_reports, report_result
from apps.pairings.scores.slips import enter_slip, mark_no_show, read_slip
from apps.pairings.selectors.side_stats import side_stats_of
from apps.pairings.selectors.tables import match_in
from apps.pairings.settings.fields import SettingRows
from apps.pairings.settings.presets import rows_for
from apps.pairings.settings.services import change_settings
from apps.rules.formats import FORMATS
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome

SINGLE = {"game": "netrunner", "sides": "single"}
PLAYED_FORMATS = [key for key, found in FORMATS.items() if found.has_matches]


def sides(desk, number=None):
    return {s.own.player.name: s.own.side for table in desk.tables(number) for s in table.sides if table.b}


def enter_games(desk, table, text, **options):
    table = next(found for found in desk.tables() if found.id == table.id)
    return desk.run(
        staff_entry.enter_result, table.id, table.version, None, None, parse_games(text), **options
    )


def points(desk):
    return [side.own.points_won for side in desk.tables()[0].sides]


def undo_last(desk, kind):
    desk.run(undo, desk.last_entry(kind).pk)


@command(Action.ENTER_RESULT)
def lose_a_game(write, match_id, entries):
    forfeits.forfeit_in(write, match_in(write.scope, match_id), entries, is_match=False, score=None)
    return Done("event.closed", {})


def test_the_sides_bring_their_points_and_match_formats(open_event):
    def shape(desk):
        values = SettingRows.of(desk.event).values()
        names = ("sides", "win_points", "draw_points", "bye_points", "match_format", "cut_match_format")
        return [values[name] for name in names]

    desk = open_event(4, game="netrunner", preset="swiss_top_8", cut_size=4)
    assert shape(desk) == ["double", 6, 3, 6, "double_sided", "one_game"]
    desk.run(change_settings, {"sides": "single"})
    assert shape(desk) == ["single", 3, 1, 3, "one_game", "one_game"]
    another_game = rows_for(desk.event.organization, {"preset": "last_time", "game": "acg"}).regulation
    assert (another_game.sides, another_game.loss_points, another_game.win_rate_floor) == ("", 1, "0.33")
    desk.pair()
    with desk.refuses(Invalid, "Take them back first"):
        desk.run(change_settings, {"sides": "double"})
    assert shape(open_event(game="netrunner", preset="knockout"))[0] == "single"


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ({"sides": "single"}, "sides"),
        ({"match_format": "double_sided"}, "match_format"),
        ({"game": "netrunner", "sides": "triple"}, "sides"),
        ({"game": "netrunner", "match_format": "best_of_three"}, "match_format"),
        ({"game": "netrunner", "overtime": "extra_turns"}, "overtime"),
        ({"game": "netrunner", "sides": "double", "format": "single_bracket"}, "sides"),
    ],
    ids=str,
)
def test_a_setting_of_another_game_is_refused(open_event, values, name):
    with pytest.raises(Invalid) as refusal:
        open_event(**values)
    assert list(refusal.value.fields) == [name]


@pytest.mark.slow("event", keep_first=True)
@pytest.mark.parametrize("format_", PLAYED_FORMATS)
@pytest.mark.parametrize("game", [SINGLE, {"game": "gate-ruler"}], ids=lambda values: values["game"])
def test_every_format_runs_with_sides_and_ways(open_event, game, format_):
    desk = open_event(list("ABCDE"), format=format_, **game)
    way, expected = desk.event.profile.ways_to_win[0].key, {"corp", "runner"} if "sides" in game else {""}
    desk.pair()
    for _ in range(2):
        if format_ == "free_play":
            desk.run(start_match, desk.id_of("A"), desk.id_of("B"))
        for table in [table for table in desk.tables() if table.is_open]:
            assert {table.a.side, table.b.side} == expected
            if any(found.id == table.id for found in desk.tables()):
                enter_games(desk, table, f"a:{way}")
        if not FORMATS[format_].is_continuous:
            desk.pair()
    (stats,) = side_stats_of(desk.event)
    assert stats.ways[0].share.wins == stats.games_with_way >= 2
    if format_ == "free_play" and "sides" in game:
        assert [share.wins for share in stats.sides] == [1, 1]  # the rematch swapped them


def test_one_game_of_netrunner_has_its_own_minutes_until_the_organizer_sets_them(open_event):
    def minutes(desk, **change):
        desk.run(change_settings, change)
        values = SettingRows.of(desk.event).values()
        return values["minutes"], values["cut_minutes"]

    desk = open_event(game="netrunner")
    assert minutes(desk) == (65, 40)
    assert minutes(desk, sides="single") == (40, 40)
    assert minutes(desk, sides="double") == (65, 40)
    assert minutes(desk, minutes=70) == minutes(desk, sides="single") == (70, 40)
    assert minutes(open_event(game="gate-ruler")) == (25, 25)


@pytest.mark.slow("event")
def test_swiss_evens_the_sides_and_a_repair_keeps_them_even(open_event):
    desk = open_event(list("ABCDEFGH"), **SINGLE)
    desk.play(1)
    desk.pair()
    first = sides(desk, 1)
    assert all(side != first[name] for name, side in sides(desk).items())
    wrong = desk.tables(1)[0]
    desk.run(corrections.correct_result, wrong.id, wrong.version, Outcome.B, None, Remedy.SMALLEST)
    desk.run(repair_round, 2, Remedy.AGAIN, reason="Test")
    assert len(sides(desk)) == 8
    assert all(side != first[name] for name, side in sides(desk).items())


@pytest.mark.slow("event")
def test_a_typed_round_names_the_first_side_first_and_a_change_by_hand_follows_the_rule(open_event):
    desk = open_event(list("ABCD"), **SINGLE)
    desk.type_round("A B a; C D a")
    assert sides(desk) == {"A": "corp", "B": "runner", "C": "corp", "D": "runner"}
    with desk.refuses(NeedsReason, "Sides less even"):
        desk.type_round("A D; C B", reason="")
    desk.pair()
    paired = sides(desk)
    desk.run(set_side, desk.match_of("A").id, desk.id_of("A"), "corp")
    swapped = sides(desk)
    ids = [table.id for table in desk.tables()]
    makes = [[desk.id_of(name) for name in pair] for pair in ("AB", "CD")]
    desk.run(manual_pairing.rearrange, 2, ids, makes, reason="Test")
    assert sides(desk) == paired == {"A": "runner", "B": "corp", "C": "runner", "D": "corp"}
    undo_last(desk, "round.by_hand")
    assert sides(desk) == swapped != paired


def test_staff_swap_sides_until_the_round_closes(open_event):
    desk = open_event(list("AB"), **SINGLE, planned_rounds=2)
    desk.type_round("A B")
    (table,) = desk.tables()
    swap = (set_side, table.id, desk.id_of("A"), "runner")
    assert (desk.run(*swap).changed, desk.run(*swap).changed) == (True, False)
    assert desk.log()[0] == "Round 1, table 1: swapped the sides. Now A [Runner] vs B [Corp]."
    undo_last(desk, "sides.swapped")
    enter_games(desk, table, "a:flatline")
    with desk.refuses(Refusal, "could not have won that way"):
        desk.run(*swap)
    with desk.refuses(Invalid):
        desk.run(set_side, table.id, desk.id_of("A"), "judge")
    desk.pair(publish=False)
    with desk.refuses(Stale):
        desk.run(*swap)
    judge = desk.staff("judge")
    with desk.refuses(Forbidden):
        desk.run(set_side, desk.tables()[0].id, desk.id_of("A"), "corp", by=judge)


@pytest.mark.slow("event")
def test_in_the_cut_the_higher_seed_chooses_once_and_then_the_rule_holds(open_event):
    desk = open_event(
        list("ABCD"), game="netrunner", planned_rounds=1, cut_format="single_bracket", cut_size=4
    )
    desk.play(1)
    assert set(sides(desk).values()) == {""}
    desk.run(top_cut.start_top_cut, publish=True)
    one, other = desk.tables()
    assert (one.chooser.seed, other.chooser.seed) == (1, 2)
    with desk.refuses(Refusal, "settled"):
        desk.as_player(one.b.player.id, choose_side, one.id, one.a.side)
    desk.as_player(one.chooser.player.id, choose_side, one.id, "corp")
    with desk.refuses(Refusal, "settled"):
        desk.as_player(one.chooser.player.id, choose_side, one.id, "runner")
    desk.run(set_side, other.id, other.chooser.player.id, "runner")
    assert "as the higher seed" in desk.log()[0]
    finalists = one.chooser.player.name, other.chooser.player.name
    desk.win(*finalists)
    desk.pair()
    assert ([sides(desk)[name] for name in finalists], desk.tables()[0].chooser) == (["runner", "corp"], None)
    semifinal = desk.tables(2)[0]
    desk.run(corrections.correct_result, semifinal.id, semifinal.version, Outcome.B)
    assert Counter(sides(desk).values()) == {"corp": 1, "runner": 1}
    assert semifinal.b.player.name in sides(desk)


@pytest.mark.slow("event")
def test_double_sided_points_follow_the_games_and_a_change_of_scoring(open_event):
    desk = open_event(list("AB"), game="netrunner")
    desk.type_round("A B")
    (table,) = desk.tables()
    for games, expected in {
        "a,a": [6, 0],
        "a,b": [3, 3],
        "d,d": [2, 2],
        "d,b": [1, 4],
        "a,d": [4, 1],
    }.items():
        enter_games(desk, table, games)
        assert points(desk) == expected
    undo_last(desk, "result.changed")
    assert desk.tables()[0].result_text == "B wins (1–0–1: B [Corp])"
    for games in ("a", "a,a,a", "a,a:flatline", "a:empty_deck,b", "d:agendas,a", "a:luck,a"):
        with desk.refuses(Invalid):
            enter_games(desk, table, games)
    desk.run(change_settings, {"win_points": 12}, reason="Test")
    assert [row.points for row in desk.standings().values()] == [8, 2]


@pytest.mark.parametrize(
    ("losers", "refused", "entered", "expected"),
    [
        (["A"], Outcome.A, GameScore(1, 1), [3, 3]),
        (["A"], Outcome.A, GameScore(0, 1, 1), [1, 4]),
        (["AB"], Outcome.DRAW, GameScore(1, 0, 1), [3, 0]),
        (["A", "A"], None, None, [0, 6]),
        (["A", "B"], None, None, [3, 3]),
        (["AB", "B"], None, None, [3, 0]),
        (["AB", "AB"], None, None, [0, 0]),
    ],
)
def test_a_forfeited_game_of_two_gives_no_points(open_event, losers, refused, entered, expected):
    desk = open_event(list("AB"), game="netrunner")
    desk.type_round("A B")
    (table,) = desk.tables()
    for names in losers:
        desk.run(lose_a_game, table.id, [desk.entry(name) for name in names])
    if entered:
        with desk.refuses(Refusal, "penalty"):
            desk.enter(table, refused)
        desk.enter(table, None, entered)
    assert points(desk) == expected
    assert side_stats_of(desk.event)[0].games == 0


def test_a_no_show_is_no_game_won_unless_it_is_played_after_all(open_event):
    desk = open_event(list("ABCD"), **SINGLE)
    desk.type_round("A B; C D")
    one, other = desk.tables()
    desk.run(mark_no_show, one.id, one.version, [desk.id_of("B")])
    desk.enter(other, Outcome.B)
    assert [share.wins for share in side_stats_of(desk.event)[0].sides] == [0, 1]
    enter_games(desk, one, "a:flatline")
    assert [share.wins for share in side_stats_of(desk.event)[0].sides] == [1, 1]


def test_reports_must_agree_on_the_sides_but_not_on_the_ways(open_event):
    desk = open_event(list("ABCD"), game="netrunner")
    desk.type_round("A B; C D")
    one, other = desk.tables()

    def report(name, table, games):
        desk.as_player(name, report_result, table.id, "draw", None, parse_games(games))

    report("A", one, "a:flatline,b:agendas")  # each won as Corp
    report("B", one, "b,a")  # each won as Runner
    assert desk.tables()[0].is_disputed
    with desk.refuses(Invalid, "cannot win that way"):
        report("B", one, "a:empty_deck,b")
    report("B", one, "a:flatline,b")
    assert desk.tables()[0].games == (PlayedGame(0, "flatline", 0), PlayedGame(1, "", 1))
    report("D", other, "b,a:empty_deck")
    desk.run(accept_reports)
    assert desk.tables()[1].result_text == "a draw (1–1: D [Runner] Empty R&D / C [Runner])"
    (stats,) = side_stats_of(desk.event)
    assert [(share.key, share.wins, share.rate) for share in stats.sides] == [
        ("corp", 2, 0.5),
        ("runner", 2, 0.5),
    ]
    assert [[side.wins for side in way.by_side] for way in stats.ways] == [[0, 0], [1, 0], [0, 1]]


@pytest.mark.parametrize(("outcome", "expected"), [(Outcome.B, "B wins (Damage)"), (Outcome.A, "A wins")])
def test_staff_who_enter_what_was_reported_keep_its_way(open_event, outcome, expected):
    desk = open_event(list("AB"), game="gate-ruler")
    desk.type_round("A B")
    (table,) = desk.tables()
    desk.as_player("B", report_result, table.id, "win", ways=["damage"])
    desk.enter(table, outcome)
    assert desk.tables()[0].result_text == expected


def test_a_slip_gives_games_and_ways_and_the_same_result_again_keeps_them(open_event):
    desk = open_event(list("AB"), game="netrunner")
    desk.type_round("A B")

    def type_slip(line):
        slip = read_slip(desk.event, 1, line)
        result = slip.match.pk, slip.outcome, slip.score
        return desk.run(enter_slip, *result, overwrites=slip.overwrites, games=slip.games).changed

    assert (type_slip("1 ＡＢ w0 w2"), type_slip("1 1-1"), type_slip("1 ab")) == (True, False, False)
    assert [game.way for game in desk.tables()[0].games] == ["", "flatline"]
    with desk.refuses(Stale):
        type_slip("1 ba")
    with desk.refuses(Invalid, "winners"):
        type_slip("1 1-1 w1 !")


def test_a_result_takes_as_many_queries_in_a_large_event(open_event):
    def queries(players):
        desk = open_event(players, game="netrunner")
        desk.pair()
        table = desk.tables()[0]
        with CaptureQueriesContext(connection) as made:
            desk.run(staff_entry.enter_result, table.id, 0, None, None, parse_games("a:flatline,d"))
        return len(made)

    assert queries(4) == queries(40)
