"""Sides, ways to win and SoS on pages, on paper and in the API."""

import re

import pytest
from django.test import Client
from rest_framework.test import APIClient

from apps.pairings import top_cut
from apps.pairings.settings.fields import SettingRows
from tests.support.desk import Desk

pytestmark = pytest.mark.django_db(transaction=True)


def text(client, path):
    response = client.get(path)
    assert response.status_code == 200, path
    return response.content.decode().partition("<main")[2]


def netrunner(sides, **settings):
    desk = Desk.open(list("ABCD"), game="netrunner", sides=sides, **settings)
    desk.type_round("A B; C D")
    return desk


@pytest.mark.slow("sweep")
def test_every_page_and_print_has_the_sides_and_nothing_of_acg():
    desk = netrunner("single")
    staff, table = desk.browser(), desk.tables()[0]
    desk.enter(table)
    player = desk.page(f"players/{desk.id_of('A')}/")
    sided = [
        *map(
            desk.page,
            ("console/", "pairings/", "pairings/?by=name", "screen/", "statistics/", "console/log/"),
        ),
        *(desk.page(f"console/print/{kind}/") for kind in ("by-name", "by-table", "slips")),
        *(desk.page(f"console/matches/{table.id}/"), desk.own_page("C"), player),
    ]
    ranked = [desk.page("standings/"), desk.page("console/print/standings/"), player]
    for path in {*sided, *ranked, desk.page("about/"), desk.page("console/settings/")}:
        page = text(staff, path)
        assert not re.search("OMWP|go first|Extra turns|win rate in", page), path
        assert path not in sided or "Corp" in page, path
        assert path not in ranked or ("eSoS" in page and "3.000" in page), path
    assert "Single-sided" in text(Client(), desk.page("about/"))


def test_a_game_without_sides_shows_none_and_gate_ruler_calls_its_scoring_a_house_rule():
    acg, gate_ruler = Desk.open(2), Desk.open(2, game="gate-ruler")
    for desk in (acg, gate_ruler):
        desk.play(1)
        assert not re.search(
            'name="sides"|double_sided', text(desk.browser(), desk.page("console/settings/"))
        )
        for page in ("about/", "standings/"):
            assert ("house rule" in text(Client(), desk.page(page))) == (desk is gate_ruler)
    assert "statistics" not in Client().get(acg.page("about/")).content.decode()


def test_the_forms_create_a_single_sided_event_and_change_its_sides():
    staff = Desk.open().browser()
    values = {"name": "Run", "date": "2027-03-01", "game": "netrunner", "sides": "single", "slug": "run"}
    staff.post("/events/new/", values | {"match_format": "best_of_three"})  # left in a hidden field
    desk = Desk("run", None)
    form = staff.get(desk.page("console/settings/")).context["form"]
    shown = {field.name: field.value() for field in form if str(field.value()) not in ("None", "False")}
    assert (shown["sides"], shown["win_points"]) == ("single", 3)
    staff.post(
        desk.page("console/settings/"), shown | {"sides": "double", "revision": desk.event.notice_revision}
    )
    saved = SettingRows.of(desk.event).values()
    assert (saved["win_points"], saved["match_format"], saved["minutes"]) == (6, "double_sided", 65)


def test_staff_enter_two_games_by_one_tap_or_in_full_and_correct_them():
    desk = netrunner("double")
    staff, path = desk.browser(), desk.page(f"console/matches/{desk.tables()[0].id}/")

    def post(to, **values):
        response = staff.post(path + to, {"version": desk.tables(1)[0].version} | values)
        return response, desk.tables(1)[0].result_text

    runner_split = re.search(r'value="([^"]+)" data-key="R"', text(staff, desk.page("console/")))[1]
    assert post("result/", pick=runner_split)[1] == "a draw (1–1: B [Runner] / A [Runner])"
    told = "a draw (1–1: B [Runner] Empty R&D / A [Runner])"
    assert post("", winner_0="b", winner_1="a", way_0="empty_deck")[1] == told
    assert post("result/", pick=runner_split)[1] == told
    for wrong, message in (({"way_0": "flatline", "winner_1": "a"}, "cannot win"), ({}, "Give both games")):
        response, saved = post("", winner_0="b", **wrong)
        assert (message in response.content.decode(), saved) == (True, told)
    desk.enter_all()
    desk.pair()
    preview = post("", winner_0="a", winner_1="d", way_0="flatline")[0].url
    pick = staff.get(preview).context["pick"]
    assert post("correct/", pick=pick)[1] == "A wins (1–0–1: A [Corp] Flatline)"
    assert "Corp: Win (Flatline) / Runner: Draw" in text(Client(), desk.page(f"players/{desk.id_of('A')}/"))


def test_a_best_of_three_keeps_a_way_for_each_game_and_staff_can_remove_them():
    desk = Desk.open(list("AB"), game="gate-ruler", match_format="best_of_three")
    desk.type_round("A B")
    match_id = desk.tables()[0].id
    for name, report in (
        ("B", {"result": "win-2-1-0", "way": "damage", "way_3": "empty_deck"}),
        ("A", {"result": "loss-1-2-0"}),
    ):
        Client().post(desk.own_page(name) + "report/", {"match": match_id} | report)
    assert desk.tables()[0].result_text == "B wins (2–1: B Damage / B / A Empty deck)"
    staff, path = desk.browser(), desk.page(f"console/matches/{match_id}/")
    assert [field.value() for field in staff.get(path).context["form"].way_fields()] == [
        "damage",
        "",
        "empty_deck",
    ]
    staff.post(path, {"version": desk.tables()[0].version, "games_a": 1, "games_b": 2})
    assert desk.tables()[0].result_text == "B wins (2–1)"


@pytest.mark.parametrize(
    "report",
    [
        {"result": "win", "way": "empty_deck"},
        {"result": "win", "way": "\0"},
        {"result": "win.x"},
        {"result": "win.b"},
        {"result": "win.a,a"},
    ],
    ids=ascii,
)
def test_a_report_that_cannot_be_is_refused(report):
    desk = netrunner("single")
    values = {"match": desk.tables()[0].id} | report
    response = Client().post(desk.own_page("A") + "report/", values, headers={"HX-Request": "true"})
    assert (response.status_code, desk.tables()[0].a.says) == (400, None)


def test_the_api_has_sides_games_and_statistics():
    desk = netrunner("single", planned_rounds=1, cut_format="single_bracket", cut_size=4)
    api, (one, other) = desk.api(), desk.tables()

    def own(name, path=""):
        return "/api/v1/play/" + desk.own_page(name).removeprefix("/p/") + path

    def put(path, client=api, **body):
        return client.put(path, body, format="json")

    swapped = put(desk.endpoint(f"matches/{one.id}/sides/"), player=one.a.player.id, side="runner").json()
    assert (swapped["a"]["side"], swapped["b"]["side"]) == ("runner", "corp")
    assert "A [Runner]" not in text(Client(), desk.page("fairness/")).partition("After the change")[0]
    result = desk.endpoint(f"matches/{one.id}/result/")
    for played in ([{"winner": "a", "way": "flatline"}], [{"winner": 1}], [{"winner": None}], "a", [[]]):
        assert put(result, played=played).status_code == 400
    played = [{"winner": "b", "way": "flatline"}]
    entered = put(result, played=played).json()
    assert (entered["result"], entered["games"], entered["played"]) == ("b", None, played)
    put(
        own("C", f"matches/{other.id}/report/"),
        APIClient(),
        result="loss",
        played=[{"winner": "b", "way": "agendas"}],
    )
    match = APIClient().get(own("D")).json()["match"]
    assert (match["side"], match["other_report"]["played"]) == ("runner", [{"winner": "a", "way": "agendas"}])
    put(own("D", f"matches/{other.id}/report/"), APIClient(), result="win")
    (stats,) = APIClient().get(desk.endpoint("statistics/")).json()["results"]
    assert [(side["key"], side["rate"]) for side in stats["sides"]] == [("corp", 0.5), ("runner", 0.5)]
    assert [way["wins"] for way in stats["ways"]] == [1, 1, 0]
    assert {"sos", "esos"} < api.get(desk.endpoint("standings/")).json()["results"][0].keys()

    desk.run(top_cut.start_top_cut, publish=True)
    table = desk.tables()[0]
    name = table.chooser.player.name
    assert APIClient().get(own(name)).json()["match"]["side_chooser"] == "self"
    chosen = put(own(name, f"matches/{table.id}/side/"), APIClient(), side="runner").json()["match"]
    assert (chosen["side"], chosen["side_chooser"]) == ("runner", "")
    assert f"{name} [Runner]" in text(Client(), desk.page("bracket/"))
