"""Every route under an event, from the URL configuration, against those who have no role in it."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from apps.decklists.checks import check_player
from apps.decklists.models import DeckCheck
from apps.events.invitations import invite
from apps.events.models import Announcement, StaffInvitation, StaffRole
from apps.pairings.models import Objection, PairingJob
from apps.pairings.objections import ask_to_drop
from apps.pairings.setup import change_settings
from apps.penalties import concerns
from apps.penalties.calls import call_judge
from apps.penalties.extensions import extend_time
from apps.penalties.models import Call, Extension, Penalty, Removal, Watch
from apps.players.announcing import announce
from apps.players.models import ListUpload
from apps.players.uploads import keep_upload
from apps.prizes.models import Prize
from apps.prizes.services import add_prize
from tests.desk import everything_stored
from tests.judging import penalise

PUBLIC = {
    *(
        f"e/<slug>/{path}"
        for path in (
            "",
            "pairings/",
            "standings/",
            "bracket/",
            "about/",
            "players/<entry_id>/",
            "fairness/",
            "results.json",
            "statistics/",
            "calendar.ics",
            "screen/",
            "enter/",
            "me/",
        )
    ),
    *(
        f"api/v1/events/<slug>/{path}"
        for path in (
            "",
            "standings/",
            "players/",
            "players/<player_id>/",
            "bracket/",
            "rounds/",
            "rounds/<number>/",
            "players/<player_id>/explanation/",
            "entries/",
            "hall/",
            "fairness/",
            "results-file/",
            "statistics/",
            "sanction/",
            "card-format/",
        )
    ),
}
BODIES = {"attendance": {"attended": True}, "fee": {"paid": True}, "id-check": {"seen": True}}
# Anyone may enter, so these read what is sent before they refuse it.
OPEN_TO_WRITE = {"e/<slug>/enter/", "api/v1/events/<slug>/entries/", "api/v1/events/<slug>/claims/"}


def event_routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"<\w+:", "<", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from event_routes(pattern.url_patterns, route)
        elif "<slug>" in route:
            yield route


@pytest.fixture
def desk(desk):
    desk.run(announce, "Welcome")
    keep_upload(desk.event, b"Otter")
    desk.as_player("Player 001", ask_to_drop)
    table = desk.tables()[0]
    desk.staff("judge")
    desk.run(invite, "judge")
    desk.run(add_prize, "lot", {"name": "Mat"})
    desk.run(check_player, table.a.player.id)
    desk.as_player(table.a.player.id, call_judge, table.id)
    desk.run(extend_time, table.id, 3)
    penalise(desk, table.a.player.id, 2)
    for note_down in (concerns.watch, concerns.remove_from_venue):
        desk.run(note_down, "Loud", spectator="Heckler")
    return desk


def addresses(desk, slug=None):
    table = desk.tables()[0]
    values = {
        "slug": slug or desk.slug,
        "number": 1,
        "match_id": table.id,
        "job_id": PairingJob.objects.earliest("id").pk,
        "announcement_id": Announcement.objects.earliest("id").pk,
        "upload_id": ListUpload.objects.earliest("id").pk,
        "objection_id": Objection.objects.earliest("id").pk,
        "log_entry_id": desk.event.log.latest("id").pk,
        "kind": "cards",
        "code": "guessed",
    }
    models = {"role": StaffRole, "invitation": StaffInvitation, "prize": Prize, "check": DeckCheck}
    models |= {model.__name__.lower(): model for model in (Call, Extension, Penalty, Removal, Watch)}
    values |= {f"{name}_id": model.objects.earliest("id").pk for name, model in models.items()}
    values |= {"entry_id": table.a.player.id, "player_id": table.a.player.id}
    return {
        route: "/" + re.sub(r"<(\w+)>", lambda found: str(values[found[1]]), route)
        for route in event_routes()
    }


@pytest.mark.parametrize("is_public", [True, False])
@pytest.mark.parametrize("signed_in", [True, False])
def test_an_outsider_sees_only_what_is_public_and_changes_nothing(desk, open_event, is_public, signed_in):
    desk.run(change_settings, {"is_public": is_public})
    client = open_event().browser() if signed_in else Client()
    stored, readable = everything_stored(), set()
    for route, address in addresses(desk).items():
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
            answer = client.generic(method, address, "{}", "application/json")
            if (method, answer.status_code) == ("GET", 200):
                readable.add(route)
            elif route in OPEN_TO_WRITE and answer.status_code in (200, 400):
                assert "/p/" not in answer.text
            elif answer.status_code == 302:
                assert answer.headers["Location"].startswith("/accounts/login/"), (method, route)
            else:
                assert answer.status_code in (401, 403, 404, 405), (method, route)
    assert readable == (PUBLIC if is_public else set())
    assert everything_stored() == stored
    assert (f'"{desk.slug}"' in client.get("/api/v1/events/").text) == is_public


def test_the_ids_of_one_event_open_nothing_through_another(desk, open_event):
    mine = open_event(4)
    mine.pair()
    browser, api = mine.browser(), mine.api()
    stored = everything_stored()
    for route, address in addresses(desk, slug=mine.slug).items():
        if "_id>" not in route:
            continue
        assert browser.get(address).status_code in (404, 405), route
        if route.startswith("api/"):
            for send, body in (
                (api.post, {}),
                (api.put, BODIES.get(route.split("/")[-2], {"result": "a"})),
                (api.patch, {"name": "X"}),
                (api.delete, None),
            ):
                assert send(address, body).status_code in (404, 405), route
        else:
            browser.post(address, {"pick": "a", "outcome": "a", "version": 0, "name": "X"})
    assert everything_stored() == stored


def test_a_write_needs_its_csrf_token(desk):
    client = Client(enforce_csrf_checks=True)
    client.force_login(desk.user)
    player = desk.tables()[0].a.player.id
    for address in (desk.page(f"console/players/{player}/drop/"), desk.endpoint(f"players/{player}/drop/")):
        assert client.post(address, {}, "application/json").status_code == 403
