"""Drops, penalties, closings and undos that follow each other in an unusual order."""

import pytest

from apps.auditlog.undo import offers_among, undo
from apps.events.callers import Caller
from apps.events.models import Role
from apps.events.permissions import actions_of_caller
from apps.infra.errors import NeedsReason
from apps.pairings import end_event, roster, rounds, top_cut
from apps.pairings.amendments.corrections import correct_result, preview_correction
from apps.pairings.amendments.re_pair import Remedy, repair_round
from apps.pairings.scores import slips
from apps.pairings.settings.services import change_settings
from apps.penalties import services
from apps.penalties.stale_screens import Seen
from apps.players.numbers import record_number
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome
from tests.publisher.office import Office
from tests.support.exports import download, faults_of
from tests.support.judging import penalise, rescind

WHY = {"reason": "Because"}


def points(desk):
    return {row.player.name: row.points for row in desk.standings().values()}


def no_show(desk, name):
    table = desk.match_of(name)
    desk.run(slips.mark_no_show, table.id, table.version, [desk.id_of(name)], **WHY)


def suspend(desk, name):
    office = Office.open()
    desk.run(record_number, desk.id_of(name), number := office.issue(name))
    office.suspend(number=number)


def test_no_show_where_the_opponent_dropped_after_the_result(open_event):
    desk = open_event(list("ABCD"))
    desk.type_round("A B a; C D a")
    desk.drop(desk.id_of("A"))
    no_show(desk, "B")
    assert (points(desk)["A"], points(desk)["B"]) == (3, 0)


def test_no_show_where_both_dropped_after_the_result(open_event):
    desk = open_event(list("ABCD"))
    desk.type_round("A B a; C D a")
    desk.drop(desk.id_of("A"))
    desk.drop(desk.id_of("B"))
    no_show(desk, "B")
    assert (points(desk)["A"], points(desk)["B"]) == (3, 0)


@pytest.mark.slow("event")
def test_undo_of_the_end_keeps_a_loss_that_an_earlier_closing_served(open_event):
    desk = open_event(list("ABCD"), planned_rounds=3)
    desk.type_round("A B a; C D a")
    penalise(desk, "A", 4)
    desk.drop(desk.id_of("A"))  # serves it in round 1
    desk.type_round("C B a; D")
    desk.run(roster.bring_back, desk.id_of("A"))
    desk.type_round("A C a; B D a")
    before = points(desk)
    desk.run(end_event.finish_event, **WHY)
    desk.run(undo, desk.last_entry("event.finished").pk)
    assert points(desk) == before


def test_undo_of_the_cut_keeps_a_loss_that_closing_served(open_event):
    desk = open_event(list("ABCD"), planned_rounds=2, cut_format="single_bracket", cut_size=2)
    desk.type_round("A B a; C D a")
    desk.type_round("A C a; B D")
    penalise(desk, "D", 4, timing="next_match")
    desk.enter_all(Outcome.DRAW)
    desk.run(rounds.close_round, 2, **WHY)
    desk.run(top_cut.settle_tie_by_lot, [desk.id_of("B"), desk.id_of("C")])
    before = points(desk)
    desk.run(top_cut.start_top_cut, **WHY)
    desk.run(undo, desk.last_entry("cut.made").pk)
    assert points(desk) == before


def test_a_scorekeeper_who_may_correct_gets_a_preview(open_event):
    desk = open_event(list("ABCDEFGH"), tables_start_alone=True)
    desk.type_round("A B a; C D a; E F a; G H a")
    desk.type_round("A C; E G; B D; F H")
    keeper, table = desk.staff(Role.SCOREKEEPER), desk.match_of("A", 1)
    assert desk.run(preview_correction, table.id, Outcome.B, by=keeper).proposal is None
    desk.run(correct_result, table.id, table.version, Outcome.B, remedy=Remedy.KEEP, by=keeper)


def test_rescinding_says_that_the_bracket_stays(open_event):
    desk = open_event(list("ABCD"), format="single_bracket")
    desk.play(1)
    winner = desk.tables()[0].a.player
    penalty = penalise(desk, winner.id, 4, timing="this_match")
    desk.play(1)
    assert rescind(desk, penalty) == ["bracket"]


def test_a_repair_does_not_seat_someone_suspended(open_event):
    desk = open_event(list("ABC"), late_entry_allowed=True)
    desk.pair()
    desk.add("D")
    suspend(desk, "D")
    desk.run(repair_round, 1, Remedy.SMALLEST)
    assert "D" not in "".join(desk.seating().values())


def test_ending_does_not_promise_a_match_that_a_game_loss_will_not_take(open_event):
    desk = open_event(list("AB"), planned_rounds=3, match_format="best_of_three")
    desk.type_round("A B a")
    penalise(desk, "A", 3)
    with desk.refuses(NeedsReason, "no game score, so A keeps the win"):
        desk.run(end_event.finish_event)


def test_an_offline_loss_for_a_match_that_became_a_walkover(open_event):
    desk = open_event(list("ABCD"))
    desk.type_round("A B; C D a")
    table = desk.match_of("A")
    desk.drop(desk.id_of("B"))  # B leaves, having been told that A has lost
    penalise(desk, "A", 4, seen=Seen(table.id, round=1, anyway=True))
    assert desk.match_of("A").outcome == "b"


def test_a_proposed_loss_for_someone_who_then_drops(open_event):
    desk = open_event(list("ABCD"), penalties_by_head_judge=True)
    desk.type_round("A B; C D a")
    proposed = penalise(desk, "A", 4, by=desk.staff(Role.JUDGE))
    desk.drop(desk.id_of("B"))
    desk.run(services.confirm_penalty, proposed.pk)
    assert desk.match_of("A").outcome == "b"


def test_a_late_match_loss_for_a_no_show_does_not_take_the_round_before(open_event):
    desk = open_event(list("ABCD"))
    desk.type_round("A B a; C D a")
    desk.type_round("A C; B D a")
    table = desk.match_of("A")
    no_show(desk, "A")
    penalise(desk, "A", 4, "late", minutes_late=15, seen=Seen(table.id, round=2, anyway=True))
    desk.run(rounds.close_round, 2, **WHY)
    assert desk.match_of("A", 1).outcome == "a"


@pytest.mark.parametrize("how", ["late penalty for a no-show", "carried game loss and a drop"])
def test_closing_a_bracket_round_leaves_no_open_table(open_event, how):
    desk = open_event(list("ABCDEFGH"), format="single_bracket", match_format="best_of_three")
    desk.pair()
    for table in desk.tables():
        desk.enter(table, None, GameScore(2, 1))
    name = desk.tables()[0].a.player.name
    if how.startswith("carried"):
        penalise(desk, name, 3)
        desk.pair()
        desk.drop(desk.id_of(name))
    else:
        desk.pair()
        no_show(desk, name)
        penalise(desk, name, 4, "late", minutes_late=15)
    desk.enter_all()
    desk.pair(**WHY)
    assert [table.table for table in desk.tables(2) if table.outcome is None] == []


def test_ending_does_not_crown_a_beaten_semifinalist(open_event):
    desk = open_event(list("ABCD"), format="single_bracket")
    desk.play(1)
    beaten = {table.b.player.name for table in desk.tables()}
    desk.pair()
    final = desk.tables()[0]
    desk.drop(final.b.player.id)
    penalise(desk, final.a.player.id, 4)
    desk.run(end_event.finish_event, **WHY)
    assert desk.places()[1] not in beaten


def test_a_joint_game_loss_treats_both_seats_alike(open_event):
    desk = open_event(list("AB"), game="netrunner", sides="double", planned_rounds=1)
    desk.pair()
    desk.enter(desk.tables()[0], None, GameScore(1, 1))
    penalise(desk, ["A", "B"], 3, timing="this_match", **WHY)
    assert points(desk) == {"A": 0, "B": 0}


def test_who_lost_one_game_in_play_and_one_jointly_cannot_win(open_event):
    desk = open_event(list("AB"), match_format="best_of_three")
    desk.type_round("A B")
    penalise(desk, ["A", "B"], 3, score=GameScore(1, 0))
    with desk.refuses(match="cannot win"):
        desk.enter(desk.match_of("A"), None, GameScore(0, 2))


def test_undo_of_the_end_of_a_queue_does_not_serve_a_loss_twice(open_event):
    desk = open_event(list("ABCD"), format="winner_stays", tables=1)
    desk.pair()
    penalise(desk, desk.tables()[0].a.player.id, 4, timing="next_match")
    before = points(desk)
    desk.run(end_event.finish_event, **WHY)
    desk.run(undo, desk.last_entry("event.closed").pk)
    assert points(desk) == before


def test_undo_of_a_drop_at_a_free_table_says_that_the_match_stays_broken(open_event):
    desk = open_event(list("ABCD"), format="winner_stays", tables=1)
    desk.pair()
    before = desk.meetings()
    desk.drop(desk.tables()[0].a.player.id)
    entry, event = desk.last_entry("player.dropped"), desk.event
    stays = offers_among(event, actions_of_caller(Caller(desk.user), event), [entry])[entry.pk]
    desk.run(undo, entry.pk, **WHY)
    assert (stays, desk.meetings() == before) == ("The match at table 1 is not put back.", False)


def test_undo_of_the_end_keeps_a_loss_that_closing_the_round_served(open_event):
    desk = open_event(list("ABCD"), planned_rounds=3)
    desk.type_round("A B a; C D a")
    desk.type_round("A C a; B D a")
    penalise(desk, "A", 4)
    desk.run(change_settings, {"planned_rounds": 2}, **WHY)
    desk.run(rounds.close_round, 2, **WHY)
    before = points(desk)
    desk.run(end_event.finish_event)
    desk.run(undo, desk.last_entry("event.finished").pk)
    assert points(desk) == before


@pytest.mark.parametrize("format_", ["single_bracket", "double_bracket"])
def test_verify_passes_after_a_winner_is_let_back_into_the_bracket(open_event, format_):
    desk = open_event(list("ABCDEFGH"), format=format_)
    desk.play(1)
    penalty = penalise(desk, desk.tables()[0].a.player.id, 5, timing="next_match")
    desk.pair()
    assert rescind(desk, penalty) == []
    desk.enter_all()
    desk.run(rounds.close_round, 2)
    assert faults_of(download(desk)) == []


def test_a_new_number_of_rounds_replaces_a_round_that_was_added(open_event):
    desk = open_event(list("ABCDEF"), planned_rounds=2)
    desk.play(2)
    desk.pair(publish=False, extra=True)
    desk.run(rounds.discard_draft, 3)
    for planned in (4, 2):
        desk.run(change_settings, {"planned_rounds": planned}, **WHY)
        assert desk.progress.planned_rounds == planned


def test_a_round_played_on_paper_takes_a_waiting_loss_and_keeps_what_was_played(open_event):
    desk = open_event(list("ABCD"))
    penalty = penalise(desk, "A", 4)
    desk.type_round("A B a; C D a")
    assert desk.match_of("A").outcome == "b"
    rescind(desk, penalty)
    assert desk.match_of("A").outcome == "a"
