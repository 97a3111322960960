import pytest

from apps.events.models import Role
from apps.infra.errors import Forbidden, NeedsReason, Refusal, Stale
from apps.pairings import end_event, roster, rounds
from apps.pairings.models import Round
from apps.pairings.selectors.next_step import Ending, Step
from apps.rules.results import Outcome
from tests.rules.notation import event
from tests.support.desk import everything_stored


@pytest.mark.rule("rounds")
def test_the_plan_follows_the_players_until_round_1_is_published(open_event):
    desk = open_event(8)
    assert desk.progress.planned_rounds == 3
    desk.add("Ninth")
    desk.pair()
    desk.drop(desk.id_of("Ninth"))
    assert desk.progress.planned_rounds == 4


@pytest.mark.slow("event")
def test_the_next_step_leads_through_the_day(open_event):
    desk = open_event(1, planned_rounds=2)
    steps = []
    for act in (
        lambda: desk.add("Second"),
        lambda: desk.pair(publish=False),
        lambda: desk.add("Third"),
        lambda: desk.run(rounds.discard_draft, 1, pair_again=True),
        lambda: desk.run(rounds.publish_round, 1),
        desk.enter_all,
        lambda: desk.play(1),
        lambda: desk.run(end_event.finish_event),
        lambda: None,
    ):
        steps.append(desk.progress.step)
        act()
    assert steps == [
        *(Step.ADD_PLAYERS, Step.PAIR, Step.PUBLISH, Step.PAIR_AGAIN, Step.PUBLISH),
        *(Step.ENTER_RESULTS, Step.PAIR, Step.FINISH, Step.FINISHED),
    ]


@pytest.mark.slow("event")
@pytest.mark.rule("5.6")
def test_pairing_with_one_table_open_is_refused_and_names_it(open_event):
    """Scenario 5."""
    desk = open_event(200)
    desk.pair()
    for table in desk.tables():
        if table.table != 57:
            desk.enter(table)
    stored = everything_stored()
    for attempt in (
        desk.pair,
        lambda: desk.run(rounds.close_round, 1),
        lambda: desk.run(end_event.finish_event),
    ):
        with pytest.raises(Refusal, match="Table 57 has no result"):
            attempt()
    assert everything_stored() == stored


def test_a_stale_pair_button_makes_no_second_round(desk):
    desk.enter_all()
    with pytest.raises(Stale, match="Round 1 has been paired already"):
        desk.pair(number=1)
    assert Round.objects.count() == 1


@pytest.mark.parametrize("change", ["drop", "correction"])
def test_a_draft_is_not_published_once_its_inputs_have_changed(desk, change):
    desk.enter_all()
    desk.pair(publish=False)
    first = desk.tables(1)[0]
    if change == "drop":
        desk.drop(first.a.player.id)
    else:
        desk.enter(first, Outcome.B)
    with pytest.raises(Stale, match="Pair the round again"):
        desk.run(rounds.publish_round, 2)


def test_only_the_draft_that_was_reviewed_is_published(open_event):
    desk = open_event(4)
    desk.pair(publish=False)
    reviewed = desk.progress.round.pk
    desk.run(rounds.discard_draft, 1, pair_again=True)
    with pytest.raises(Stale):
        desk.run(rounds.publish_round, 1, reviewed)
    assert Round.objects.count() == 2  # voided, not erased


def test_the_bye_of_a_draft_gives_no_points_until_it_is_published(open_event):
    desk = open_event(3)
    desk.pair(publish=False)
    assert sum(row.points for row in desk.standings().values()) == 0
    desk.run(rounds.publish_round, 1)
    assert sum(row.points for row in desk.standings().values()) == 3


@pytest.mark.rule("3.2.1")
def test_the_event_stops_at_the_planned_round_unless_the_organizer_adds_one(open_event):
    desk = open_event(8, planned_rounds=1)
    desk.play(1)
    with pytest.raises(Refusal, match="planned rounds have been played"):
        desk.pair()
    with pytest.raises(Forbidden):
        desk.pair(extra=True, by=desk.staff(Role.SCOREKEEPER))
    desk.pair(extra=True)
    assert (desk.progress.round.number, desk.progress.planned_rounds) == (2, 2)


@pytest.mark.rule("3.2.1")
@pytest.mark.parametrize(
    ("played", "grounds"),
    [("A>B C>D", None), ("A>B C=D", Ending.ONE_UNBEATEN), ("A=B C=D", Ending.NONE_UNBEATEN)],
)
def test_ending_early_is_free_once_at_most_one_player_has_won_every_match(open_event, played, grounds):
    desk = open_event(event("ABCD", played, planned=3))
    assert desk.progress.ending == grounds
    if grounds is None:
        with pytest.raises(NeedsReason):
            desk.run(end_event.finish_event)
    desk.run(end_event.finish_event, reason="" if grounds else "The shop closes")
    assert desk.progress.step is Step.FINISHED


@pytest.mark.rule("3.2.0")
@pytest.mark.parametrize("publish", [False, True])
def test_a_forced_rematch_is_flagged_and_ending_the_event_is_offered(open_event, publish):
    """Scenario 2."""
    desk = open_event(event("ABCDEF", "A>D B>E C>F", "A>E B>F C>D", "A>F B>D C>E", planned=5))
    desk.pair(publish=publish)
    assert sum(table.is_rematch for table in desk.tables()) == 1
    assert (desk.progress.ending, desk.progress.may_end_after) == (Ending.FORCED_REMATCH, 3)
    desk.run(end_event.finish_event, after_round=3)
    assert (desk.progress.step, desk.progress.round.number) == (Step.FINISHED, 3)


def test_ending_never_discards_a_round_that_has_a_result(desk):
    desk.enter_all()
    desk.pair()
    desk.enter(desk.tables()[0])
    with pytest.raises(Stale):
        desk.run(end_event.finish_event, after_round=1, reason="Stale screen")


def test_an_ended_event_takes_no_change_until_it_is_reopened(open_event):
    desk = open_event(2)
    desk.play(1)
    desk.run(end_event.finish_event)
    (table,) = desk.tables()
    for attempt in (lambda: desk.enter(table, Outcome.B), lambda: desk.add("Late"), desk.pair):
        with pytest.raises(Refusal, match="has ended"):
            attempt()
    desk.run(end_event.reopen_event)
    assert desk.enter(table, Outcome.B).changed


def test_an_event_whose_players_have_left_can_still_end(desk):
    desk.enter_all()
    for player in list(desk.standings())[1:]:
        desk.run(roster.drop_player, player)
    assert (desk.progress.step, desk.progress.ending) == (Step.FINISH, Ending.TOO_FEW_PLAYERS)
    assert desk.run(end_event.finish_event).changed
