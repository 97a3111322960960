"""A player hears of what staff decide about them."""

import pytest

from apps.live.player_status import status_of
from apps.live.snapshot import Snapshot, read_changes
from apps.pairings import rounds
from apps.pairings.scores import objections
from apps.pairings.selectors.player_notices import Correction, PlayerNotices
from apps.rules.results import Outcome


@pytest.fixture
def desk(open_event):
    desk = open_event(list("ABCDEFGH"), planned_rounds=4)
    desk.type_round("A B a; C D a; E F a; G H a")
    desk.pair()
    return desk


def follow(board, desk):
    """Gives the players whose phones are woken."""
    return board.apply(read_changes(desk.event, board))


def told(board, desk):
    cards = {name: status_of(board, desk.id_of(name)) for name in "ABCDEFGH"}
    return {
        name: card.layout.notices for name, card in cards.items() if card.layout.notices != PlayerNotices()
    }


@pytest.mark.slow("event")
@pytest.mark.rule("5.3.1")
def test_both_players_of_a_corrected_result_are_told_until_the_round_after_next(desk):
    board = Snapshot.read(desk.event)
    desk.enter(desk.match_of("A", 1), Outcome.B)
    follow(board, desk)
    news = {"A": PlayerNotices((Correction(1, "loss"),)), "B": PlayerNotices((Correction(1, "win"),))}
    assert told(board, desk) == news
    assert "Staff have corrected your result of round 1" in desk.browser().get(desk.own_page("A")).text

    desk.enter(desk.match_of("C", 1), Outcome.B)
    desk.enter(desk.match_of("C", 1), Outcome.DRAW)
    follow(board, desk)
    news |= dict.fromkeys("CD", PlayerNotices((Correction(1, "draw"),)))
    for expected in (news, {}):
        desk.enter_all()
        desk.pair()
        follow(board, desk)
        assert told(board, desk) == expected


@pytest.mark.rule("5.3.1")
def test_a_correction_in_a_round_that_was_opened_again_is_told_too(desk):
    desk.run(rounds.withdraw_round, 2, reason="Test")
    desk.run(rounds.reopen_round, 1)
    board = Snapshot.read(desk.event)
    desk.enter(desk.match_of("A", 1), Outcome.DRAW)
    assert follow(board, desk) == {desk.id_of("A"), desk.id_of("B")}
    assert told(board, desk) == dict.fromkeys("AB", PlayerNotices((Correction(1, "draw"),)))


@pytest.mark.rule("5.3.1")
def test_only_the_objector_is_told_of_a_dismissal_and_only_until_they_object_again(desk):
    match = desk.match_of("B", 1).id
    objection = desk.as_player("B", objections.object_to_record, match, "win")["objection"]
    board = Snapshot.read(desk.event)
    assert told(board, desk) == {}
    desk.run(objections.dismiss_objection, objection)
    assert desk.id_of("B") in follow(board, desk)
    assert told(board, desk) == {"B": PlayerNotices(is_dismissed=True)}
    assert 'id="dismissed"' in status_of(board, desk.id_of("B")).html("ja")

    desk.as_player("B", objections.object_to_record, match, "draw")
    follow(board, desk)
    assert told(board, desk) == {}
