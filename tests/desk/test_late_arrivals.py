"""After entry has closed, and after round 1 is up."""

import pytest
from django.test import Client

from apps.desk import check_in, front_desk, self_service
from apps.pairings.settings.services import change_settings
from apps.rules.formats import FORMATS
from tests.web.organizer.test_event_rules import notice, phone


def waiting(open_event):
    desk = open_event(capacity=2)
    for name in "ABCD":
        desk.sign_up(name)
    return desk


def test_the_waiting_list_moves_after_entry_has_closed(open_event):
    desk = waiting(open_event)
    desk.run(front_desk.close_entry)
    desk.as_player("A", self_service.cancel_own_entry)
    assert desk.statuses() == {"A": "cancelled", "B": "entered", "C": "entered", "D": 1}
    desk.run(change_settings, {"capacity": 3})
    assert desk.statuses()["D"] == "entered"


@pytest.mark.rule("5.1")
@pytest.mark.parametrize("way", ["desk", "phone"])
def test_once_check_in_has_closed_a_free_place_goes_to_whoever_comes(open_event, way):
    desk = waiting(open_event)
    desk.run(check_in.mark_attendance, desk.id_of("B"), attended=True)
    desk.run(front_desk.close_entry, [desk.id_of("A")])
    assert (desk.statuses()["C"], "Check in at the venue to keep your turn" in phone(desk, "C")) == (1, True)
    if way == "desk":
        desk.run(check_in.mark_attendance, desk.id_of("D"), attended=True)
    else:
        desk.as_player("D", check_in.check_in_at_venue, desk.code("venue"))
    assert "Moved up from the waiting list: D." in desk.log()[0]
    desk.run(check_in.mark_attendance, desk.id_of("C"), attended=True)
    assert desk.statuses() == {"A": "absent", "B": "entered", "C": 1, "D": "entered"}
    assert "move up when a place is freed" in phone(desk, "C")
    desk.as_player("B", self_service.cancel_own_entry)
    assert desk.statuses()["C"] == "entered"


@pytest.mark.parametrize("settings", [{}, {"late_entry_allowed": True}, {"format": "single_bracket"}])
def test_a_listed_player_who_scans_the_venues_code_late_finds_their_table(open_event, settings):
    desk = open_event(["Otter", "Crane", "Badger", "Fox"], **settings)
    desk.pair()
    venue, table = desk.page(f"here/{desk.code('venue')}/"), desk.match_of("Otter")
    page = Client().get(venue).text
    assert ("Find your table" in page, "Entry is closed" in page, "Otter" in page) == (True, False, False)
    (opponent,) = {side.own.player.name for side in table.sides} - {"Otter"}
    page = Client().get(venue, {"q": "ott"}).text
    assert f"Table {table.table}, against {opponent}" in page
    assert desk.own_page("Otter") not in page


def offers_to_add(desk):
    browser, waiter = desk.browser(), desk.id_of("Left")
    offers = [
        ("console/", 'id="latecomer"'),
        ("console/players/", 'name="players"'),
        ("console/desk/", 'id="walk-in"'),
        ("console/desk/", "regulars/"),
        ("console/desk/", "desk/list/"),
        ("console/desk/", "let-in/"),
        ("console/desk/?q=Nobody", "as a walk-in"),
        (f"console/players/{waiter}/", "let-in/"),
        (f"here/{desk.code('venue')}/", 'id="ask-at-desk"'),
    ]
    return {mark in browser.get(desk.page(path)).text for path, mark in offers}


@pytest.mark.slow("event", keep_first=True)
@pytest.mark.parametrize(
    ("key", "players", "has_room"),
    [
        *((key, 4, False) for key, rules in FORMATS.items() if rules.has_fixed_players),
        ("round_robin", 3, True),
        ("swiss", 4, True),
    ],
)
def test_a_late_entry_is_offered_only_where_it_is_taken(open_event, key, players, has_room):
    desk = open_event(players, format=key)
    desk.run(front_desk.cancel_entry, *desk.add("Left"))
    desk.pair()
    assert offers_to_add(desk) == {has_room}
    added = desk.api().post(desk.endpoint("players/"), {"players": [{"name": "Late"}], "reason": "Train"})
    assert added.status_code == (201 if has_room else 409)


@pytest.mark.rule("3.6")
@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "Yes"),
        ({"format": "double_bracket"}, "No"),
        ({"format": "round_robin"}, "Only while a bye&#x27;s seat is free"),
        ({"preset": "swiss_top_8"}, "Until the top cut"),
    ],
)
def test_the_notice_promises_no_late_entry_that_the_format_cannot_take(open_event, settings, words):
    desk = open_event(late_entry_allowed=True, **settings)
    assert notice(desk)["Late entry is allowed"] == words
    assert desk.api().get(desk.endpoint()).json()["late_entry_allowed"] == (words != "No")
