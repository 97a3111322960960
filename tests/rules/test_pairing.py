from collections import Counter

import pytest

from apps.rules import engine
from apps.rules.engine import CheckFailedError, checked_round
from apps.rules.errors import RulesError
from apps.rules.field import Contender, Field, Pairing, Reason, Table
from tests.rules.notation import event, meetings

pytestmark = pytest.mark.rule("3.2.0")


def pairings(results, seeds=40):
    return [checked_round(results.next_field(), seed)[0] for seed in range(seeds)]


def test_four_players_meet_everyone_once():
    """Scenario 1."""
    for pairing in pairings(event("ABCD", "A>B C>D", "A>C B>D")):
        assert meetings(pairing) == {"AD", "BC"}
        assert pairing.tables[0].reasons == (Reason.AVOIDS_REMATCH,)


def test_a_forced_rematch_is_paired_and_flagged():
    """Scenario 2."""
    for pairing in pairings(event("ABCDEF", "A>D B>E C>F", "A>E B>F C>D", "A>F B>D C>E")):
        assert sum(Reason.FORCED_REMATCH in table.reasons for table in pairing.tables) == 1
        assert pairing.notes == (Reason.FORCED_REMATCH,)


def test_the_bye_is_drawn_among_the_lowest_who_have_had_none():
    """Scenario 3."""
    history = event("ABCDE", "A>B C>D E", "A>C B>E D")
    assert {pairing.bye for pairing in pairings(history)} == {"B", "C"}


def test_the_lot_for_the_bye_is_even():
    drawn = Counter(pairing.bye for pairing in pairings(event("ABCDE"), seeds=500))
    assert all(70 < drawn[player] < 130 for player in "ABCDE")


def test_a_walkover_uses_up_the_bye():
    history = event("ABCDEF", "A/F B>C D>E", "B>A C>E", dropped="F")
    field = Field(
        tuple(p._replace(points=0 if p.id == "A" else p.points) for p in history.next_field().players)
    )
    pairing, _ = checked_round(field, 1)
    assert pairing.bye == "E"
    assert pairing.bye_reasons == (Reason.BYE_LOWER_HAD_ONE,)


def test_a_second_bye_comes_only_after_everyone_has_had_one():
    for pairing in pairings(event("ABC", "A>B C", "A>C B", "B>C A")):
        assert pairing.bye == "C"
        assert pairing.bye_reasons == (Reason.BYE_REPEATED, Reason.BYE_LOWEST)


def test_the_bye_stays_with_the_lowest_and_a_note_says_what_a_higher_one_would_save():
    field = Field(
        (Contender("A", 3, met=frozenset("B")), Contender("B", 1, met=frozenset("A")), Contender("C", 0))
    )
    pairing, _ = checked_round(field, 1)
    assert pairing.bye == "C"
    assert pairing.notes == (Reason.FORCED_REMATCH, Reason.HIGHER_BYE_AVOIDS_REMATCH)


def test_zero_points_is_an_ordinary_score():
    for pairing in pairings(event("ABCDEF", "A=B C=D E>F")):
        assert "EF" not in meetings(pairing)
        assert not meetings(pairing) & {"AB", "CD"}


@pytest.mark.rule("6.3")
def test_a_dropped_player_is_not_paired():
    (pairing,) = pairings(event("ABCD", "A>B C>D", dropped="B"), seeds=1)
    assert (meetings(pairing), pairing.bye) == ({"AC"}, "D")


def test_the_look_ahead_says_when_it_changed_the_round():
    rounds = ("A>D B>E C>F", "A>E B>F C>D")
    points = {"A": 9, "F": 9, "B": 6, "D": 6, "C": 3, "E": 3}
    players = tuple(p._replace(points=points[p.id]) for p in event("ABCDEF", *rounds).next_field().players)
    assert meetings(checked_round(Field(players), 1)[0]) == {"AF", "BD", "CE"}

    pairing, _ = checked_round(Field(players, rounds_after=1), 1)
    assert meetings(pairing) != {"AF", "BD", "CE"}
    assert pairing.notes == (Reason.LOOK_AHEAD,)
    assert any(Reason.LOOK_AHEAD in table.reasons for table in pairing.tables)


def test_one_player_makes_no_round():
    with pytest.raises(RulesError, match="at least two"):
        checked_round(event("AB", dropped="B").next_field(), 1)


def test_a_round_that_fails_the_checker_is_never_returned(monkeypatch):
    rematches = Pairing((Table(1, "A", "B"), Table(2, "C", "D")))
    monkeypatch.setattr(engine, "pair_round", lambda field, seed: rematches)
    with pytest.raises(CheckFailedError, match="avoidable rematch"):
        checked_round(event("ABCD", "A>B C>D").next_field(), 1)
