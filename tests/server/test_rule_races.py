"""Races in which a floor rule could break. Each order is forced, and not left to luck."""

from functools import partial
from threading import Event

import pytest
from django.db import connection

from apps.infra.errors import Refusal
from apps.pairings import jobs
from apps.pairings.models import Result, Round
from apps.pairings.scores.self_reports import report_result
from apps.pairings.selectors.next_step import Step
from apps.rules.penalties import Level
from tests.support.judging import penalise
from tests.support.processes import wait_until

pytestmark = pytest.mark.server


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


def disqualify_at(step, desk, monkeypatch, at_once, *, waits):
    """Pairs a round, which stops after `step` until the disqualification is saved or waits its turn."""
    reached, given, work = Event(), Event(), getattr(jobs, step)

    def work_then_stop(*arguments):
        done = work(*arguments)
        reached.set()
        wait_until(someone_waits_for_a_lock if waits else given.is_set)
        return done

    def disqualify():
        assert reached.wait(30)
        penalise(desk, "A", Level.DISQUALIFICATION)
        given.set()

    monkeypatch.setattr(jobs, step, work_then_stop)
    assert not any(isinstance(answer, Refusal) for answer in at_once([desk.pair, disqualify]))
    assert (desk.progress.step, Round.objects.count()) == (Step.ENTER_RESULTS, 2)


@pytest.fixture
def after_one_round(open_event):
    desk = open_event(list("ABCDEFGH"))
    desk.play(1)
    return desk


def test_a_player_disqualified_while_the_round_is_computed_is_left_out(after_one_round, monkeypatch, at_once):
    disqualify_at("_draw_unlocked", after_one_round, monkeypatch, at_once, waits=False)
    assert sorted("".join(after_one_round.seating().values())) == list("BCDEFGH")


def test_a_player_disqualified_while_the_round_is_saved_loses_that_match(
    after_one_round, monkeypatch, at_once
):
    desk = after_one_round
    disqualify_at("mark_published", desk, monkeypatch, at_once, waits=True)
    match = desk.match_of("A")
    (opponent,) = (side.own for side in match.sides if side.own.player.name != "A")
    assert (match.is_open, opponent.points_won, desk.progress.active_players) == (False, 3, 7)


def test_of_eight_who_want_the_last_place_one_gets_it(open_event, at_once):
    desk = open_event(3, capacity=4)
    at_once([partial(desk.sign_up, f"Rush {number}") for number in range(8)])
    assert sorted(map(str, desk.statuses().values())) == [*"1234567", *["entered"] * 4]


def test_opposite_reports_at_the_same_instant_are_a_dispute_and_no_result(open_event, at_once):
    desk = open_event(16)
    desk.pair()
    said = [(seat.player.id, table.id) for table in desk.tables() for seat in (table.a, table.b)]
    at_once([partial(desk.as_player, player, report_result, match, "win") for player, match in said])
    assert (Result.objects.count(), sorted(desk.progress.disputed_tables)) == (0, list(range(1, 9)))


def test_one_request_sent_eight_times_together_is_saved_once(desk, at_once):
    receipts = at_once([partial(desk.enter, desk.tables()[0], key="one tap")] * 8)
    assert (sorted(receipt.replayed for receipt in receipts), Result.objects.count()) == (
        [False] + [True] * 7,
        1,
    )
