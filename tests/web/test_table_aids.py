"""The reference and the table counter, as the server gives them."""

import json
import re
from dataclasses import replace
from html import escape

import pytest
from django.test import Client

from apps.pairings.rounds import publish_round
from apps.pairings.settings.services import change_settings
from apps.rules.aids.parts import Change, Ending, Gauge, Move, Verdict
from apps.rules.profiles import PROFILES
from tests.support.made_up_game import REGATTA, casual_match

EVERY_GAME = pytest.mark.parametrize("profile", [*PROFILES.values(), REGATTA], ids=lambda found: found.key)


@pytest.fixture(autouse=True)
def _fourth_game(monkeypatch):
    monkeypatch.setitem(PROFILES, REGATTA.key, REGATTA)


def embedded(response, name):
    return json.loads(re.search(rf'<script id="counter-{name}"[^>]*>(.*?)</script>', response.text)[1])


def counter_addresses(desk):
    own = desk.own_page("Fox")
    api = own.replace("/p/", "/api/v1/play/")
    return [f"{place}counter/" for place in (own, desk.page(), api, desk.endpoint())]


@EVERY_GAME
@pytest.mark.django_db
def test_anyone_reads_a_reference_with_no_event_and_the_api_says_the_same(client, profile):
    page = client.get(f"/references/{profile.key}/").text
    given = client.get(f"/api/v1/references/{profile.key}/").json()
    assert given in client.get("/api/v1/references/").json()["results"]
    assert [section["key"] for section in given["sections"]] == ["set_up", "turn", "ways_to_win", "terms"]
    texts = [line["text"] for section in given["sections"] for line in section["lines"]]
    assert profile.aids.reference.terms[0].text in texts
    assert [text for text in [*texts, given["basis"], given["gaps"]] if escape(text) not in page] == []


@pytest.mark.django_db
def test_the_references_are_japanese_throughout_and_an_unknown_game_has_none(client):
    for given in client.get("/api/v1/references/", headers={"Accept-Language": "ja"}).json()["results"][:-1]:
        lines = [line for section in given["sections"] for line in section["lines"]]
        texts = [given["basis"], given["gaps"], *(line[key] for line in lines for key in ("term", "text"))]
        assert [text for text in texts if text and text.isascii()] == []
    assert "do not give the starting life" in client.get("/references/", follow=True).text
    for address in ("/references/chess/", "/api/v1/references/chess/"):
        assert client.get(address).status_code == 404


@EVERY_GAME
def test_the_page_and_the_api_give_one_counter_whose_wins_the_profile_knows(open_event, client, profile):
    own, shared, *endpoints = map(client.get, counter_addresses(casual_match(open_event, profile.key)))
    counter = embedded(own, "rules")
    assert [embedded(shared, "rules"), *(answer.json() for answer in endpoints)] == [counter] * 3
    verdicts = [ending["verdict"] for ending in counter["endings"]]
    verdicts += [change["if_short"] for move in counter["moves"] for change in move["changes"]]
    ways = {verdict["way"] for verdict in verdicts if verdict}
    assert ways
    assert profile.aids.counter.sides <= {side.key for side in profile.side_names}
    assert ways <= ({way.key for way in profile.ways_to_win} or {""})


@pytest.mark.rule("4.1.10")
@pytest.mark.rule("5.5.2")
def test_the_counter_is_off_at_competitive_level_and_the_reference_stays(open_event, client):
    desk = open_event(["Fox", "Otter"], kind="meetup")
    staff = desk.browser()

    def pages():
        yield client.get(desk.page("about/")).text
        yield staff.get(desk.page("console/more/")).text
        yield client.get(desk.own_page("Fox")).text

    assert ['counter/"' in page for page in pages()] == [True] * 3
    assert [client.get(address).status_code for address in counter_addresses(desk)] == [200] * 4
    desk.run(change_settings, {"kind": "tournament"}, reason="Agreed")
    assert ['counter/"' in page for page in pages()] == [False] * 3
    assert ["/references/acg/" in page for page in pages()] == [True, True, False]
    for address in counter_addresses(desk):
        for asker in (client, staff):
            answer = asker.get(address)
            assert (answer.status_code, "Keep count on paper" in answer.text) == (404, True), address
            assert "gauges" not in answer.text


def test_the_counter_knows_the_published_match_only_and_a_private_event_stays_private(open_event):
    desk = open_event(["Fox", "</script>"], kind="meetup", match_format="best_of_three", is_public=False)
    own, *others = counter_addresses(desk)
    assert [Client().get(address).status_code for address in others] == [404, 200, 404]
    assert Client().get("/p/guessed/counter/").status_code == 404
    desk.pair(publish=False)
    table = embedded(Client().get(own), "table")
    assert (table["match"], table["names"], table["wins_needed"]) == (None, ["Fox", "Opponent"], 2)
    desk.run(publish_round, 1)
    answer = Client().get(own)
    table = embedded(answer, "table")
    assert (table["match"], table["names"]) == (desk.tables()[0].id, ["Fox", "</script>"])
    assert "<bdi></script>" not in answer.text


@pytest.mark.parametrize(
    "slip",
    [
        {"moves": (Move("row", "Row", (Change("miles", 1),)),)},  # the wind has no miles
        {"endings": (Ending("knots", Verdict("Fast."), at_least=9),)},
        {"endings": (Ending("gusts", Verdict("Storm."), at_least="course"),)},
        {"gauges": (*REGATTA.aids.counter.gauges, Gauge("gusts", "Gusts"))},
    ],
)
def test_a_slip_in_a_profile_is_refused_as_it_is_defined(slip):
    with pytest.raises(ValueError, match="gauge"):
        replace(REGATTA.aids.counter, **slip)
