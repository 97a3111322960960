"""Every format from start to finish through the API, with each page rendered on the way."""

from random import Random

import pytest
from django.test import Client

from apps.rules.formats import FORMATS

PLANS = [
    *({"format": key} for key in FORMATS),
    {"format": "swiss", "groups": 2, "cut_format": "double_bracket", "cut_size": 4},
    {"format": "round_robin", "groups": 3, "cut_format": "single_redrawn", "cut_size": 3},
    {
        "format": "double_elimination",
        "planned_rounds": 3,
        "cut_format": "double_elimination",
        "cut_points": 5,
    },
]
PAGES = ("", "?by=name", "standings/", "standings/?stage=1", "bracket/", "about/")


@pytest.mark.slow("event", keep_first=True)
@pytest.mark.parametrize("plan", PLANS, ids=lambda plan: "+".join(map(str, plan.values())))
def test_an_event_runs_to_its_end_and_everyone_gets_a_place(open_event, plan):
    desk, rng = open_event(9, **plan), Random(1)
    api, browser, url = desk.api(), desk.browser(), desk.endpoint
    players = [player["id"] for player in api.get(url("players/")).data["results"]]

    def succeeds(answer):
        assert answer.status_code < 300, answer.data
        return answer.data

    def report(matches):
        for match in matches:
            if match["result"] is None:
                result = rng.choices(["a", "b", "draw", "double_loss"], [6, 6, 2, 1])[0]
                succeeds(api.put(url(f"matches/{match['id']}/result/"), {"result": result}))

    for turn in range(60):
        progress = succeeds(api.get(url("progress/")))
        step, is_casual = progress["step"], not desk.event.regulation.is_competitive
        assert browser.get(desk.page("console/")).status_code == 200, step
        if step == "finished":
            break
        if turn == 3:
            succeeds(api.post(url(f"players/{players[0]}/drop/")))
        elif step == "finish" or (is_casual and turn > 7):
            succeeds(api.post(url("finish/")))
        elif step == "take_attendance":
            succeeds(api.put(url(f"players/{players[turn]}/attendance/"), {"attended": True}))
        elif step == "run_tables":
            floor = succeeds(api.get(url("floor/")))
            if plan["format"] == "free_play":
                a, b = (player["id"] for player in floor["waiting"][:2])
                succeeds(api.post(url("matches/"), {"a": a, "b": b}))
            report(floor["playing"][:2])
        elif step == "cut":
            assert browser.get(desk.page("console/cut/")).status_code == 200
            for tie in succeeds(api.get(url("cut/")))["ties"]:
                succeeds(api.post(url("cut/lots/"), {"players": [player["id"] for player in tie["players"]]}))
            succeeds(api.post(url("cut/"), {"publish": True}))
        elif progress["open_tables"]:
            report(succeeds(api.get(url(f"rounds/{progress['round']}/")))["matches"])
        else:
            succeeds(api.post(url("rounds/"), {"publish": True}))
        if turn == 4:
            assert {
                Client().get(desk.page(path)).status_code for path in (*PAGES, f"players/{players[1]}/")
            } == {200}

    assert step == "finished"
    assert sorted(row["player"] for row in succeeds(api.get(url("standings/")))["results"]) == players
    japanese = {"Accept-Language": "ja"}
    for path in (*PAGES, f"players/{players[1]}/", "console/log/", "console/settings/", "console/players/"):
        assert browser.get(desk.page(path), headers=japanese).status_code == 200, path


def test_the_estimate_tells_rounds_and_hours_or_what_would_work(desk):
    api = desk.api()
    assert api.post("/api/v1/estimates/", {"players": 32, "preset": "swiss_top_8"}).data == {
        "rounds": 8,
        "minutes": 375,
        "text": "With 32 players: 8 rounds, about 6 h 15 min.",
    }
    refused = api.post("/api/v1/estimates/", {"players": 5, "preset": "swiss_top_8"})
    assert (refused.status_code, list(refused.data["fields"])) == (400, ["cut_size"])


def test_seeds_are_set_and_a_round_is_taken_back(open_event):
    desk = open_event(list("ABCD"), format="single_bracket", seeding="seeded")
    api = desk.api()
    lineup = api.put(desk.endpoint("seeding/"), {"seeds": [{"player": desk.id_of("D"), "seed": 1}]}).data
    assert lineup["results"][0] == {"player": desk.id_of("D"), "group": 1, "seed": 1}
    desk.pair()
    assert api.post(desk.endpoint("rounds/1/withdraw/"), {"reason": "Too soon"}).status_code == 204
    assert api.get(desk.endpoint("bracket/")).data == {"results": []}
