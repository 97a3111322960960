"""The scorekeeper mends things in any order, in every format. TORIKUMI_TEST_DAYS makes the hunt longer."""

from collections import Counter
from itertools import count
from random import Random

import pytest
from django.core.management import call_command
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from apps.auditlog.undo import offers_among, undo
from apps.desk.merge_people import join_entries
from apps.events.permissions import Action
from apps.events.selectors import log_of
from apps.infra.errors import Refusal
from apps.live.snapshot import Snapshot, read_changes
from apps.pairings import casual_tables, clock, end_event, roster, rounds
from apps.pairings.amendments import manual_pairing, table_assignment
from apps.pairings.amendments.corrections import correct_result, preview_correction
from apps.pairings.amendments.manual_rounds import TypedMatch, type_round
from apps.pairings.amendments.re_pair import Remedy, propose, repair_round
from apps.pairings.models import Match, PairingJob, Round, Seat, StandingsCache
from apps.pairings.scores import slips, staff_entry
from apps.pairings.selectors.next_step import Step
from apps.pairings.selectors.rounds import latest_round
from apps.pairings.selectors.seating import seating_of
from apps.players.selectors import players_of
from apps.rules.results import Outcome
from tests.live.test_snapshot import cards
from tests.pairings.test_random_actions import DAYS, PLANS, WHY, go_on
from tests.support.desk import Desk, everything_stored

PICKS = st.integers(0, 59)
OUTCOMES = st.sampled_from(
    [Outcome.B, Outcome.A, Outcome.B, Outcome.A, Outcome.DRAW, Outcome.DOUBLE_LOSS],
)


def one_of(things, pick):
    return things[pick % len(things)] if things else None


class Scorekeeper(RuleBasedStateMachine):
    def __init__(self, plan, rng):
        super().__init__()
        self.plan, self.rng, self.latecomers = plan, rng, count(1)

    @initialize(players=st.integers(5, 9), places=st.sampled_from([2, 8]), lots=st.integers(0, 999))
    def open(self, players, places, lots):
        call_command("flush", interactive=False, verbosity=0)  # ids go into the lots, so a replay needs them
        self.rng.seed(lots)
        self.desk = Desk.open(players, places_played=places, **self.plan)
        self.desk.pair()
        self.go_on(2)
        self.board = Snapshot.read(self.desk.event)

    def attempt(self, command, *args, **kwargs):
        before = everything_stored()
        try:
            return self.desk.run(command, *args, **WHY, **kwargs)
        except Refusal:
            assert everything_stored() == before
            return None

    def player(self, pick, dropped=False):
        return one_of([p.id for p in players_of(self.desk.event).values() if p.dropped == dropped], pick) or 0

    def match(self, pick, **where):
        matches = Match.objects.filter(voided_at=None, **where).exclude(kind=Match.Kind.BYE)
        return one_of(list(matches.order_by("-id")[:8]), pick)

    @property
    def number(self):
        return latest.number if (latest := latest_round(self.desk.event)) else 1

    @rule(steps=st.integers(1, 4))
    def go_on(self, steps):
        for _ in range(steps):
            if self.desk.progress.step is Step.FINISHED:
                return
            go_on(self.desk, self.rng)

    @rule(publish=st.booleans())
    def next_round(self, publish):
        if (latest := latest_round(self.desk.event)) and latest.is_running:
            for table in self.desk.tables():
                if table.is_open:
                    self.desk.enter(table)
        self.attempt(rounds.pair_next_round, publish=publish, extra=True)

    @rule(pick=PICKS, outcome=OUTCOMES, how=st.sampled_from(["enter", "slip", "no-show", "clear"]))
    def result(self, pick, outcome, how):
        if (match := self.match(pick)) is None:
            return
        if how == "enter":
            self.attempt(staff_entry.enter_result, match.pk, match.version, outcome)
        elif how == "slip":
            self.attempt(slips.enter_slip, match.pk, outcome, drops=[pick % 2], overwrites=True)
        elif how == "no-show":
            self.attempt(slips.mark_no_show, match.pk, match.version, [match.seats.last().entry_id])
        else:
            self.attempt(staff_entry.clear_result, match.pk, match.version)

    @rule(pick=PICKS, outcome=OUTCOMES, remedy=st.sampled_from([Remedy.SMALLEST, *Remedy, None]))
    def correct(self, pick, outcome, remedy):
        if (match := self.match(pick, round__closed_at__isnull=False)) is None:
            return
        before = everything_stored()
        try:
            preview = self.desk.run(preview_correction, match.pk, outcome)
        except Refusal:
            preview = None
        assert everything_stored() == before
        expected = preview and preview.proposal and preview.proposal.digest
        done = self.attempt(correct_result, match.pk, match.version, outcome, None, remedy, expected)
        assert (done is None) == (preview is None)
        if done:
            now = self.desk.standings()
            assert done.subject.get("bracket") == preview.bracket
            if remedy is not Remedy.AGAIN:
                shown = preview.re_paired if remedy is Remedy.SMALLEST else preview.kept
                assert all(now[shift.after.player.id] == shift.after for shift in shown.every)

    @rule(pick=PICKS)
    def drop(self, pick):
        self.attempt(roster.drop_player, self.player(pick))

    @rule(pick=PICKS)
    def bring_back(self, pick):
        self.attempt(roster.bring_back, self.player(pick, dropped=True))

    @rule()
    def enter_late(self):
        self.attempt(roster.add_players, [roster.NewPlayer(f"Late {next(self.latecomers)}")])

    @rule(first=PICKS, second=PICKS)
    def swap(self, first, second):
        players = self.player(first), self.player(first + second + 1)
        self.attempt(manual_pairing.swap_players, self.number, *players)
        self.attempt(casual_tables.start_match, *players)

    @rule(remedy=st.sampled_from([Remedy.SMALLEST, *Remedy]))
    def repair(self, remedy):
        if self.attempt(repair_round, self.number, remedy) and remedy is not Remedy.KEEP:
            event = self.desk.event
            assert seating_of(event, latest_round(event)).unseated() == []
            assert remedy is Remedy.AGAIN or propose(event, latest_round(event)).is_empty

    @rule(pick=st.one_of(st.integers(0, 2), PICKS))
    def undo(self, pick):
        event = self.desk.event
        entries = list(log_of(event).order_by("-id")[:30])
        offered = offers_among(event, set(Action), entries)
        if chosen := one_of(list(offered), pick):
            self.desk.run(undo, chosen, **WHY)  # what is offered works
        if chosen is None and (other := one_of(entries, pick)):
            assert self.attempt(undo, other.pk) is None

    @rule(what=st.integers(0, 13), pick=PICKS)
    def meddle(self, what, pick):
        number, player, match = self.number, self.player(pick), self.match(pick % 3)
        match_id, other = match.pk if match else 0, self.player(-1)
        command, args, kwargs = [
            (rounds.unpublish_round, [number], {}),
            (rounds.withdraw_round, [number], {}),
            (rounds.close_round, [number], {}),
            (rounds.reopen_round, [number - pick % 2], {}),
            (clock.start_clock, [number], {}),
            (table_assignment.lock_match, [match_id], {"locked": True}),
            (table_assignment.move_match, [match_id, pick % 8 + 1], {}),
            (table_assignment.fix_seat, [player, pick % 4 + 1], {}),
            (manual_pairing.award_bye, [player, number + pick % 2], {}),
            (manual_pairing.rearrange, [number, [match_id], []], {}),
            (type_round, [number + 1, [TypedMatch((player, other), Outcome.A)]], {}),
            (join_entries, [other, player], {}),
            (roster.remove_player, [other], {}),
            (end_event.reopen_event, [], {}),
        ][what]
        self.attempt(command, *args, **kwargs)

    @invariant()
    def nobody_is_seated_twice(self):
        seats = Seat.objects.filter(voided_at=None)
        at_once = seats.filter(ended_at=None) if self.desk.progress.stage.rules.is_continuous else seats
        assert set(Counter(at_once.values_list("round", "entry")).values()) <= {1}
        assert not seats.exclude(match__voided_at=None, round__voided_at=None).exists()
        assert not seats.filter(round__in=Round.objects.published()).exclude(entry__voided_at=None).exists()

    @invariant()
    def nobody_waits_for_a_player_who_has_left(self):
        if (latest := latest_round(self.desk.event)) and latest.is_running:
            for table in self.desk.tables():
                has_left = any(side.own.player.dropped for side in table.sides)
                assert not (table.is_open and has_left)

    @invariant()
    def standings_equal_a_fresh_computation(self):
        served = self.desk.standings()
        StandingsCache.objects.update(revision=0, rows=[])
        assert list(served.items()) == list(self.desk.standings().items())
        assert served.keys() == players_of(self.desk.event).keys()

    @invariant()
    def phones_show_what_a_fresh_read_would(self):
        event = self.desk.event
        self.board.apply(read_changes(event, self.board))
        assert cards(self.board) == cards(Snapshot.read(event))

    @invariant()
    def every_round_was_paired_and_the_log_reads(self):
        assert not PairingJob.objects.filter(ended_at=None).exists()
        assert all(line and "%(" not in line for line in self.desk.log())


@pytest.mark.slow("random")
@pytest.mark.rule("8.5")
@pytest.mark.parametrize("day", range(DAYS))
@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: "+".join(map(str, plan.values())))
def test_any_mix_of_mending_keeps_the_event_whole(transactional_db, monkeypatch, plan, day):
    rng = Random()
    monkeypatch.setattr("secrets.randbits", rng.getrandbits)
    # Hypothesis makes its first example the simplest, so the second is the real one.
    budget = settings(max_examples=2, stateful_step_count=10 if DAYS == 1 else 50, phases=[Phase.generate])
    run_state_machine_as_test(seed(f"{plan}/{day}")(lambda: Scorekeeper(plan, rng)), settings=budget)
