import datetime
import hashlib

import pytest
from django.core.mail.backends import locmem
from django.utils import timezone, translation

from apps.desk import front_desk, self_service
from apps.infra.errors import Invalid, NeedsReason, Refusal, Stale
from apps.pairings.end_event import call_off, reopen_event
from apps.pairings.roster import remove_player
from apps.pairings.selectors.entry_window import EntryWindow, entry_window_of
from apps.pairings.settings.services import change_settings
from apps.players.emails import resume_emails
from apps.players.models import Lottery
from apps.players.selectors import players_of
from apps.players.services import DuplicateNames
from tests.support.desk import everything_stored


def in_hours(hours):
    return timezone.now() + datetime.timedelta(hours=hours)


@pytest.mark.rule("4.2")
def test_first_come_fills_the_places_and_the_waiting_list_moves_up_in_order(open_event):
    desk = open_event(capacity=2)
    for name in "ABCDE":
        desk.sign_up(name)
    assert desk.statuses() == {"A": "entered", "B": "entered", "C": 1, "D": 2, "E": 3}
    assert [player.name for player in players_of(desk.event).values()] == ["A", "B"]

    desk.as_player("A", self_service.cancel_own_entry)
    assert desk.log()[0] == "Cancelled the entry of A. Moved up from the waiting list: C."
    desk.sign_up("A")
    desk.run(remove_player, desk.id_of("B"))
    desk.run(change_settings, {"capacity": 3})
    assert desk.statuses() == {"C": "entered", "D": "entered", "E": "entered", "A": 1}


def test_only_those_with_a_place_are_paired_and_nobody_moves_up_during_play(open_event):
    desk = open_event(capacity=2, planned_rounds=2)
    for name in "ABC":
        desk.sign_up(name)
    desk.pair()
    assert desk.meetings() in (["AB"], ["BA"])
    desk.run(change_settings, {"capacity": 4})
    assert desk.statuses()["C"] == 1
    with pytest.raises(NeedsReason):
        desk.run(front_desk.let_in, desk.id_of("C"))
    desk.run(front_desk.let_in, desk.id_of("C"), reason="Came by a late train")
    desk.enter_all()
    desk.pair()
    assert sum(len(table.sides) for table in desk.tables()) == 3


@pytest.mark.rule("4.2")
def test_the_lottery_can_be_drawn_again_by_anyone_from_its_seed_and_only_once_by_us(open_event):
    desk = open_event(["Invited"], capacity=4, admission="lottery")
    names = {entry.number: entry.name for entry in map(desk.sign_up, "ABCDEFGH")}
    assert set(desk.statuses().values()) == {"entered", "applied"}
    seed = desk.run(front_desk.draw_lottery)["seed"]

    order = sorted(names, key=lambda number: hashlib.sha256(f"{seed}:{number}".encode()).hexdigest())
    assert Lottery.objects.get().numbers == order
    assert [desk.statuses()[names[number]] for number in order] == ["entered"] * 3 + [1, 2, 3, 4, 5]
    assert desk.sign_up("Late").status == "waiting"
    assert desk.statuses()["Late"] == 6
    with pytest.raises(Stale):
        desk.run(front_desk.draw_lottery)


def test_applicants_keep_their_order_when_the_lottery_is_dropped(open_event):
    desk = open_event(capacity=2, admission="lottery", entry_deadline=in_hours(1))
    desk.sign_up("A")
    desk.run(front_desk.add_walk_in, "B")
    desk.sign_up("C")
    with pytest.raises(NeedsReason, match="deadline"):
        desk.run(front_desk.draw_lottery)
    desk.run(change_settings, {"admission": "first_come"})
    assert desk.statuses() == {"A": "entered", "B": "entered", "C": 1}


@pytest.mark.rule("4.2")
@pytest.mark.parametrize(
    ("days", "settings", "from_afar", "at_venue"),
    [
        (3, {}, EntryWindow.OPEN, EntryWindow.OPEN),
        (3, {"entry_time": "on_the_day"}, EntryWindow.NOT_YET, EntryWindow.OPEN),
        (0, {"entry_time": "on_the_day"}, EntryWindow.OPEN, EntryWindow.OPEN),
        (3, {"entry_time": "ahead"}, EntryWindow.OPEN, EntryWindow.OPEN),
        (0, {"entry_time": "ahead"}, EntryWindow.CLOSED, EntryWindow.CLOSED),
        (-1, {}, EntryWindow.CLOSED, EntryWindow.OPEN),
        (3, {"entry_opens_at": 1}, EntryWindow.NOT_YET, EntryWindow.OPEN),
        (3, {"entry_deadline": -1}, EntryWindow.CLOSED, EntryWindow.OPEN),
        (3, {"entry_deadline": -1, "entry_time": "ahead"}, EntryWindow.CLOSED, EntryWindow.CLOSED),
        (3, {"online_entry": False}, EntryWindow.DESK_ONLY, EntryWindow.DESK_ONLY),
        (3, {"admission": "invitation"}, EntryWindow.INVITATION_ONLY, EntryWindow.INVITATION_ONLY),
    ],
)
def test_the_door_follows_the_regulation_in_the_events_own_zone(
    open_event, days, settings, from_afar, at_venue
):
    zone = datetime.timezone(datetime.timedelta(hours=14))
    values = {name: in_hours(value) if type(value) is int else value for name, value in settings.items()}
    date = timezone.now().astimezone(zone).date() + datetime.timedelta(days=days)
    desk = open_event(date=date, time_zone="Pacific/Kiritimati", **values)
    assert entry_window_of(desk.event) is from_afar
    for name, door, code in (("Far", from_afar, ""), ("Near", at_venue, desk.code("venue"))):
        if door.takes_entries:
            assert bool(desk.sign_up(name, code=code).attended_at) == bool(code)
        else:
            with pytest.raises(self_service.EntryClosed, match=door.text):
                desk.sign_up(name, code=code)


def test_an_invitation_opens_the_door_and_another_events_does_not(open_event):
    desk, other = open_event(admission="invitation"), open_event(admission="invitation")
    with pytest.raises(self_service.EntryClosed):
        desk.sign_up("A", code=other.code("invitation"))
    assert desk.sign_up("A", code=desk.code("invitation")).status == "entered"


@pytest.mark.rule("5.1")
@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"agrees_to_rules": False}, "agrees_to_rules"),
        ({"agrees_to_name": False}, "agrees_to_name"),
        ({"name": " "}, "name"),
        ({"name": "ｍｅ＠ｅｘａｍｐｌｅ．ｃｏｍ"}, "name"),
        ({"name": "x" * 101}, "name"),
        ({"reading": "a\nb"}, "reading"),
        ({"email": "me@example.com\nBcc: you@example.com"}, "email"),
        ({"email": "nobody"}, "email"),
    ],
)
def test_an_entry_needs_consent_and_a_name_fit_to_show(open_event, given, field):
    desk = open_event()
    stored = everything_stored()
    with pytest.raises(Invalid) as refusal:
        desk.sign_up(**{"name": "A"} | given)
    assert (list(refusal.value.fields), everything_stored()) == ([field], stored)


def test_a_double_tap_enters_once_and_a_taken_name_is_refused(open_event):
    desk = open_event()
    assert desk.sign_up("A", key="k" * 16) == desk.sign_up("A", key="k" * 16)
    with pytest.raises(DuplicateNames):
        desk.sign_up("ａ")
    with pytest.raises(Invalid, match="at least 16"):
        desk.sign_up("B", key="1")


@pytest.mark.rule("3.6")
def test_late_entry_by_phone_is_as_the_regulation_says(open_event):
    strict, meetup = open_event(4), open_event(2, format="winner_stays")
    for desk in (strict, meetup):
        desk.pair()
    with pytest.raises(self_service.EntryClosed):
        strict.sign_up("Late")
    meetup.sign_up("Late")
    meetup.enter(meetup.tables()[0])
    assert "Late" in meetup.meetings()[0]


@pytest.mark.rule("8.1")
def test_an_event_called_off_in_play_stops_keeps_its_results_and_can_go_on(open_event, letters):
    desk = open_event(3)
    desk.sign_up("Reader", email="reader@example.com")
    desk.pair()
    desk.enter(desk.tables()[0])
    letters()
    desk.run(call_off, "A typhoon is coming.")
    (letter,) = letters()
    assert (letter.subject, "A typhoon is coming." in letter.body) == ("[Friday night] Called off", True)
    for attempt in (lambda: desk.enter(desk.tables()[1]), lambda: desk.sign_up("B"), desk.pair):
        with pytest.raises(Refusal, match="called off"):
            attempt()
    assert sum(row.points for row in desk.standings().values()) == 4

    desk.run(reopen_event)
    assert [shown.text for shown in desk.event.announcements.filter(taken_down_at=None)] == [
        "The event goes ahead after all."
    ]
    desk.enter(desk.tables()[1])
    assert desk.progress.open_tables == []


def test_letters_tell_of_each_step_in_the_players_language(open_event, letters):
    desk = open_event(capacity=2, name="Cup & <Co>")
    desk.add("A", "B")
    with translation.override("ja"):
        desk.sign_up("C", email="c@example.com")
    desk.sign_up("No address")
    (waiting,) = letters()
    assert (waiting.to, waiting.subject) == (["c@example.com"], "[Cup & <Co>] キャンセル待ち")
    assert f"https://events.example.org{desk.own_page('C')}" in waiting.body
    desk.run(front_desk.cancel_entry, desk.id_of("A"))
    assert [letter.subject for letter in letters()] == ["[Cup & <Co>] 参加確定"]


def test_a_mail_server_that_is_down_stops_no_entry_and_loses_no_letter(open_event, letters, monkeypatch):
    def refuse(self, messages):
        raise ConnectionRefusedError

    desk = open_event()
    with monkeypatch.context() as broken:
        broken.setattr(locmem.EmailBackend, "send_messages", refuse)
        assert desk.sign_up("A", email="a@example.com").status == "entered"
        assert letters() == []
    for _ in range(2):
        resume_emails()
    assert [letter.to for letter in letters()] == [["a@example.com"]]
