"""A player hears of what staff decide about them."""

import pytest

from apps.live.board import Board, read_changes
from apps.live.cards import card_of
from apps.pairings import objections, rounds
from apps.pairings.selectors.news import Correction, News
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
    cards = {name: card_of(board, desk.id_of(name)) for name in "ABCDEFGH"}
    return {name: card.shape.news for name, card in cards.items() if card.shape.news != News()}


@pytest.mark.rule("5.3.1")
def test_both_players_of_a_corrected_result_are_told_until_the_round_after_next(desk):
    board = Board.read(desk.event)
    desk.enter(desk.match_of("A", 1), Outcome.B)
    follow(board, desk)
    news = {"A": News((Correction(1, "loss"),)), "B": News((Correction(1, "win"),))}
    assert told(board, desk) == news
    assert "Staff have corrected your result of round 1" in desk.browser().get(desk.own_page("A")).text

    desk.enter(desk.match_of("C", 1), Outcome.B)
    desk.enter(desk.match_of("C", 1), Outcome.DRAW)
    follow(board, desk)
    news |= dict.fromkeys("CD", News((Correction(1, "draw"),)))
    for expected in (news, {}):
        desk.enter_all()
        desk.pair()
        follow(board, desk)
        assert told(board, desk) == expected


@pytest.mark.rule("5.3.1")
def test_a_correction_in_a_round_that_was_opened_again_is_told_too(desk):
    desk.run(rounds.withdraw_round, 2, reason="Test")
    desk.run(rounds.reopen_round, 1)
    board = Board.read(desk.event)
    desk.enter(desk.match_of("A", 1), Outcome.DRAW)
    assert follow(board, desk) == {desk.id_of("A"), desk.id_of("B")}
    assert told(board, desk) == dict.fromkeys("AB", News((Correction(1, "draw"),)))


@pytest.mark.rule("5.3.1")
def test_only_the_objector_is_told_of_a_dismissal_and_only_until_they_object_again(desk):
    match = desk.match_of("B", 1).id
    objection = desk.as_player("B", objections.object_to_record, match, "win")["objection"]
    board = Board.read(desk.event)
    assert told(board, desk) == {}
    desk.run(objections.dismiss_objection, objection)
    assert desk.id_of("B") in follow(board, desk)
    assert told(board, desk) == {"B": News(is_dismissed=True)}
    assert 'id="dismissed"' in card_of(board, desk.id_of("B")).html("ja")

    desk.as_player("B", objections.object_to_record, match, "draw")
    follow(board, desk)
    assert told(board, desk) == {}
