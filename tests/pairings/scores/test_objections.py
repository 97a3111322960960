import pytest

from apps.infra.errors import Invalid, Missing, Stale
from apps.pairings.amendments.manual_pairing import swap_players
from apps.pairings.scores import objections
from apps.pairings.scores.self_reports import report_result
from apps.pairings.selectors.inbox import inbox_of, questions_of
from apps.rules.results import Outcome


def items(desk):
    return inbox_of(desk.event).items


def object_(desk, name, says="win"):
    return desk.as_player(name, objections.object_to_record, desk.match_of(name, 1).id, says)


@pytest.mark.rule("5.3.1")
class TestMyRecordIsWrong:
    def test_the_opponent_confirms_and_the_correction_settles_it(self, posted):
        made = object_(posted, "B")["objection"]
        assert {who: asked.round for who, asked in questions_of(posted.event).items()} == {
            posted.id_of("A"): 1
        }
        posted.as_player("A", objections.answer_objection, made, agrees=True)
        (item,) = items(posted)
        assert (item.objection.opponent_agrees, item.claim.outcome) == (True, Outcome.B)
        assert (questions_of(posted.event), posted.match_of("A", 1).outcome) == ({}, "a")
        posted.enter(item.table, item.claim.outcome)
        assert items(posted) == []
        with posted.refuses(Stale):
            posted.as_player("A", objections.answer_objection, made, agrees=False)

    def test_the_same_word_from_the_opponent_is_a_confirmation(self, posted):
        object_(posted, "B")
        object_(posted, "A", "loss")
        assert [item.objection.opponent_agrees for item in items(posted)] == [True]

    def test_two_who_claim_different_results_are_each_asked(self, posted):
        object_(posted, "B")
        object_(posted, "A", "draw")
        assert questions_of(posted.event).keys() == {posted.id_of("A"), posted.id_of("B")}

    def test_only_the_opponent_answers(self, posted):
        made = object_(posted, "B")["objection"]
        for name in "BC":
            with posted.refuses(Missing):
                posted.as_player(name, objections.answer_objection, made, agrees=True)
        posted.as_player("A", objections.answer_objection, made, agrees=False)
        assert items(posted)[0].objection.opponent_agrees is False

    def test_it_is_about_an_own_result_that_would_change(self, posted):
        with posted.refuses(Invalid, "on record"):
            object_(posted, "A")
        with posted.refuses(Missing):
            posted.as_player("C", objections.object_to_record, posted.match_of("A", 1).id, "win")
        with posted.refuses(match="no result yet"):
            posted.as_player("A", objections.object_to_record, posted.match_of("A").id, "win")

    @pytest.mark.slow("event")
    def test_a_second_replaces_the_first_and_either_side_can_close_it(self, posted):
        object_(posted, "B")
        assert not object_(posted, "B").changed
        made = object_(posted, "B", "draw")["objection"]
        assert [item.claim.outcome for item in items(posted)] == [Outcome.DRAW]
        with posted.refuses(Missing):
            posted.as_player("A", objections.withdraw_objection, made)
        posted.as_player("B", objections.withdraw_objection, made)
        posted.run(objections.dismiss_objection, object_(posted, "D")["objection"])
        assert items(posted) == []
        assert posted.log()[0] == "Closed “My record is wrong” from D, with no change."


@pytest.mark.slow("event")
@pytest.mark.rule("5.3.3")
def test_we_have_met_shows_the_round_and_ends_with_the_table(posted):
    posted.run(swap_players, 2, posted.id_of("B"), posted.id_of("C"), reason="A slip of the hand")
    posted.as_player("A", objections.object_to_pairing, posted.match_of("A").id, "have_met")
    assert items(posted)[0].met_in == [1]
    with posted.refuses(Stale):
        posted.as_player("A", objections.object_to_pairing, posted.match_of("A", 1).id, "wrong_opponent")
    posted.run(swap_players, 2, posted.id_of("B"), posted.id_of("C"), reason="They have met")
    assert items(posted) == []


@pytest.mark.slow("event")
def test_one_inbox_holds_objections_requests_to_drop_and_reports_that_disagree(posted):
    posted.as_player("A", objections.object_to_pairing, posted.match_of("A").id, "wrong_opponent")
    posted.as_player("B", objections.ask_to_drop)
    for name in "EGH":
        posted.as_player(name, report_result, posted.match_of(name).id, "win")
    inbox = inbox_of(posted.event)
    assert [item.objection.kind for item in inbox.items] == ["wrong_opponent", "drop"]
    assert [table.table for table in inbox.disputes] == posted.progress.disputed_tables == [2]
    assert posted.progress.objections == 2
    posted.drop(posted.id_of("B"))
    posted.enter(posted.match_of("E"))
    assert posted.progress.objections + len(posted.progress.disputed_tables) == 1
