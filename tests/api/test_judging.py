import pytest
from rest_framework.test import APIClient

from apps.events.models import Role
from tests.support.desk import everything_stored


def post(client, address, status=200, **body):
    answer = client.post(address, body, format="json")
    assert answer.status_code == status, answer.text
    return answer.json()


@pytest.mark.slow("event")
def test_a_call_from_the_phone_to_the_final_ruling_and_extra_turns(open_event):
    desk = open_event(4, overtime="extra_turns")
    desk.pair()
    table, phone = desk.tables()[0], APIClient()
    judge, head = (desk.api(desk.staff(role)) for role in (Role.JUDGE, Role.HEAD_JUDGE))
    own, at = (
        desk.own_page(table.a.player.id).replace("/p/", "/api/v1/play/"),
        desk.endpoint(f"matches/{table.id}/"),
    )
    assert post(phone, own + "call/", match=table.id)["call"] == "waiting"
    assert post(phone, own + "call/withdraw/", match=table.id)["call"] == ""
    post(phone, own + "call/", match=table.id)
    (call,) = judge.get(desk.endpoint("judging/")).json()["calls"]
    called = desk.endpoint(f"calls/{call['id']}/")
    assert [post(judge, called + step)["state"] for step in ("claim/", "release/", "claim/")] == [
        "claimed",
        "waiting",
        "claimed",
    ]
    assert post(head, called + "claim/", 409)["code"] == "stale"
    assert post(judge, at + "rulings/", text="Legal", call=call["id"])["calls"][0]["state"] == "ruled"
    assert post(phone, own + "call/appeal/", match=table.id)["call"] == "appealed"
    assert post(head, called + "final-ruling/", text="Upheld")["final_ruling"] == "Upheld"
    assert post(judge, called + "appeal/", 409)["code"] == "refused"
    assert judge.get(desk.endpoint("calls/")).json()["count"] == 2

    (offer,) = post(judge, at + "extensions/", minutes=5, only_ask=True)["extensions"]
    assert post(head, desk.endpoint(f"extensions/{offer['id']}/"), granted=True, minutes=4)["minutes"] == 4
    assert post(judge, at + "leave/", player=table.b.player.id, opponent_agrees=True)["table"]["away"] == [
        table.b.player.id
    ]
    assert post(judge, at + "return/", player=table.b.player.id)["table"]["extension"] == 4
    assert "in_game-0-0" in judge.get(at + "judging/").json()["overtime_steps"]
    for step in ("in_game-0-0", *["next"] * 4):
        post(judge, at + "overtime/", step=step)
    assert post(judge, at + "overtime/", life=[3, 12])["table"]["state"] == "done"
    other = desk.tables()[1]
    post(judge, desk.endpoint(f"matches/{other.id}/concession/"), player=other.b.player.id)
    assert [table.outcome for table in desk.tables()] == ["b", "a"]

    head.put(desk.endpoint("zones/"), {"zones": [{"name": "Stage", "tables": "2"}]}, format="json")
    assert len(judge.get(desk.endpoint("judging/?zone=Stage")).json()["tables"]) == 1


def test_penalties_watches_and_removals(open_event):
    desk = open_event(4, penalties_by_head_judge=True)
    desk.pair()
    player, other = (table.a.player.id for table in desk.tables())
    clerk, judge, penalties = desk.api(), desk.api(desk.staff(Role.JUDGE)), desk.endpoint("penalties/")
    grounds = {"players": [player], "infraction": "late", "minutes_late": 7}
    assert {"key": "late", "level": 2}.items() <= APIClient().get("/api/v1/infractions/").json()["results"][
        3
    ].items()
    assert post(judge, penalties + "suggestion/", **grounds) == {
        "level": 3,
        "levels": [3],
        "clause": "10.1.3",
        "is_for_a_repeat": False,
    }
    first, second = (post(judge, penalties, 201, **grounds)["results"][0] for _ in range(2))
    assert post(clerk, f"{penalties}{second['id']}/decline/")["status"] == "declined"
    assert post(clerk, f"{penalties}{first['id']}/confirm/")["effect"] == "The game is lost."
    assert post(judge, penalties + "suggestion/", **grounds)["level"] == 4
    assert post(clerk, f"{penalties}{first['id']}/rescind/", reason="Our clock")["remainders"] == []
    post(clerk, penalties, 201, spectator="Heckler", infraction="spectating")
    assert [row["status"] for row in judge.get(penalties).json()["results"]] == [
        "given",
        "declined",
        "rescinded",
    ]

    (watch,) = post(clerk, desk.endpoint("watch-list/"), 201, player=other, note="Slow")["results"]
    assert judge.get(desk.endpoint("watch-list/")).json()["results"][0]["table"] == 2
    assert clerk.delete(desk.endpoint(f"watch-list/{watch['id']}/")).status_code == 204
    (removal,) = post(clerk, desk.endpoint("removals/"), 201, player=other, note="Unwell")["results"]
    assert [row["is_ejected"] for row in judge.get(desk.endpoint("kept-out/")).json()["results"]] == [
        False,
        True,
    ]
    assert judge.get(desk.endpoint("removals/")).status_code == 403
    assert clerk.delete(desk.endpoint(f"removals/{removal['id']}/")).status_code == 204


def test_a_penalty_for_nobody_and_acts_of_the_wrong_role_are_refused_clearly(desk):
    at = desk.endpoint(f"matches/{desk.tables()[0].id}/")
    judge, timekeeper = (desk.api(desk.staff(role)) for role in (Role.JUDGE, Role.TIMEKEEPER))
    stored = everything_stored()
    for client, address, body, status, words in [
        (judge, desk.endpoint("penalties/"), {"infraction": "late"}, 400, "Choose a player"),
        (
            judge,
            desk.endpoint("penalties/"),
            {"infraction": "late", "players": [2**40]},
            404,
            "no such player",
        ),
        (judge, desk.endpoint(f"penalties/{10**30}/rescind/"), {}, 403, "Only the head judge"),
        (timekeeper, at + "rulings/", {}, 403, "Only a judge may rule"),
        (judge, at + "extensions/", {"minutes": 3}, 403, "Only the head judge or the organizer"),
    ]:
        assert words in post(client, address, status, **body)["detail"]
    assert everything_stored() == stored
