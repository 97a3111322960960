"""Pairings by hand, slips, tables and joined records (§5.3.3)."""

import pytest
from rest_framework.test import APIClient

from apps.events.models import Role
from apps.players.models import Person
from tests.api.calls import WHY, meetings, ok, refusal, type_round
from tests.support.desk import everything_stored

HUGE = 10**30


@pytest.fixture
def desk(open_event):
    desk = open_event(list("ABCDE"))
    type_round(desk, 1, "A,B\nC,D\nE")
    return desk


def test_a_swap_needs_a_reason_and_a_fresh_screen(desk):
    api, url = desk.api(), desk.endpoint("rounds/1/swap/")
    body = {"a": desk.id_of("B"), "b": desk.id_of("C"), "seen": [table.id for table in desk.tables()[:2]]}
    assert refusal(api.post(url, body)) == (409, "needs_reason")
    assert meetings(ok(api.post(url, body | WHY))) == {"AC", "BD", "E"}
    assert refusal(api.post(url, body | WHY)) == (409, "stale")


def test_tables_are_broken_and_made_and_nobody_is_seated_twice(desk):
    api, url = desk.api(), desk.endpoint("rounds/1/rearrange/")
    (first, _, bye), (a, b, e) = desk.tables(), map(desk.id_of, "ABE")
    assert refusal(api.post(url, {"breaks": [bye.id], "makes": [[a, e]]} | WHY)) == (409, "seated_twice")
    assert "Left without a table: A, B." in api.post(url, {"breaks": [first.id]}).json()["detail"]
    body = {"breaks": [first.id, bye.id], "makes": [[a, e], [b]]}
    assert meetings(ok(api.post(url, body | WHY))) == {"AE", "CD", "B"}


def test_a_round_is_typed_by_ids_and_a_retry_is_harmless(desk):
    desk.enter_all()
    api, (a, b, c, d, e) = desk.api(), map(desk.id_of, "ABCDE")
    body = {"matches": [{"a": a, "b": c, "result": "b"}, {"a": e, "b": b}, {"a": d}]} | WHY
    first, again = (
        ok(api.post(desk.endpoint("rounds/2/type/"), body, headers={"Idempotency-Key": "k"}))
        for _ in range(2)
    )
    assert (first["state"], meetings(first), again) == ("running", {"AC", "BE", "D"}, first)
    assert [match["result"] for match in first["matches"]] == ["b", None, "bye"]


def test_a_bye_is_awarded_ahead_and_taken_back(open_event):
    desk = open_event(list("ABCDE"))
    api, at, a = desk.api(), desk.endpoint, desk.id_of("A")
    assert refusal(api.put(at(f"players/{a}/byes/1/"))) == (409, "needs_reason")
    for number in (1, 2):
        ok(api.put(at(f"players/{a}/byes/{number}/"), WHY))
    assert [bye["round"] for bye in ok(api.get(at("byes/")))["results"]] == [1, 2]
    assert ok(api.delete(at(f"players/{a}/byes/2/")))["results"] == [{"player": a, "name": "A", "round": 1}]
    desk.pair()
    assert "A" in meetings(ok(api.get(at("rounds/1/"))))


def test_slips_are_typed_and_scanned(desk):
    api, url, second = desk.api(), desk.endpoint("rounds/1/slips/"), desk.tables()[1].id
    assert ok(api.post(url, {"line": "1 a"}))["match"]["result"] == "a"
    assert refusal(api.post(url, {"line": "1 b"})) == (409, "stale")
    assert ok(api.post(url, {"line": "1 b !"}))["match"]["result"] == "b"
    scanned = ok(api.post(url, {"line": desk.page(f"console/matches/{second}/")}))
    assert (scanned["match"]["id"], scanned["match"]["result"], scanned["has_result"]) == (
        second,
        None,
        False,
    )
    entered = ok(api.post(url, {"line": "a xb", "match": second}))
    assert (entered["match"]["result"], entered["dropped"]) == ("a", [desk.id_of("D")])


def test_a_slip_and_a_no_show_drop_players_with_the_result(desk):
    api, at, (first, second, _) = desk.api(), desk.endpoint, desk.tables()
    slip = ok(api.post(at(f"matches/{first.id}/slip/"), {"result": "a", "drops": ["a"]}))
    assert (slip["match"]["result"], slip["dropped"]) == ("a", [desk.id_of("A")])
    missed = ok(api.post(at(f"matches/{second.id}/no-show/"), {"players": [desk.id_of("C")]}))["match"]
    assert (missed["result"], missed["kind"]) == ("b", "walkover")
    assert [row["name"] for row in ok(api.get(at("players/")))["results"] if row["dropped"]] == ["A", "C"]


def test_tables_follow_the_plan_and_fixed_seats_stay_private(open_event):
    desk = open_event(list("ABCD"))
    api, at, a = desk.api(), desk.endpoint, desk.id_of("A")
    assert ok(api.put(at(f"players/{a}/seat/"), {"table": 30}))["fixed_table"] == 30
    plan = {"table_ranges": "11-20", "feature_tables": "11"}
    assert ok(api.put(at("tables/"), plan)) == plan | {"fixed_seats": [{"player": a, "table": 30}]}
    assert [row["fixed_table"] for row in ok(api.get(at("desk/")))["results"]] == [30, None, None, None]
    assert ok(APIClient().get(at())).items() >= plan.items()
    assert "fixed_table" not in ok(APIClient().get(at(f"players/{a}/")))

    desk.pair()
    other, own = desk.tables()
    assert (other.table, own.table, a in own.entry_ids) == (12, 30, True)
    assert refusal(api.put(at(f"matches/{other.id}/table/"), {"table": 30})) == (409, "refused")
    moved = ok(api.put(at(f"matches/{other.id}/table/"), {"table": 11}))
    assert (moved["table"], moved["is_featured"]) == (11, True)
    assert ok(api.put(at(f"players/{a}/seat/"), {"table": None}))["fixed_table"] is None


def test_two_records_of_one_person_are_joined(desk):
    api, at = desk.api(), desk.endpoint
    (kept,), spare = desk.add("Ann", reason="Late"), desk.id_of("A")
    url = at(f"players/{kept}/join/")
    assert refusal(api.post(url, {"player": spare})) == (409, "needs_reason")
    (match,) = ok(api.post(url, {"player": spare} | WHY))["matches"]
    assert (match["a"]["name"], match["b"]["name"]) == ("Ann", "B")
    assert api.get(at(f"players/{spare}/")).status_code == 404

    regular = Person.objects.create(organization=desk.event.organization)
    ok(api.post(url, {"person": regular.pk}))
    assert ok(api.get(at("log/")))["results"][0]["subject"] == {"entry": kept, "person": regular.pk}


@pytest.mark.slow("event")
def test_a_judge_enters_slips_but_does_not_see_or_change_the_rest(desk):
    judge, at = desk.api(desk.staff(Role.JUDGE)), desk.endpoint
    match, player = desk.tables()[0].id, desk.id_of("A")
    stored = everything_stored()
    for method, path, body in [
        *(("get", path, None) for path in ("inbox/", "byes/", "tables/", "rounds/1/repair/")),
        *(
            ("post", f"rounds/1/{path}/", {})
            for path in ("repair", "swap", "rearrange", "type", "unpublish", "reopen")
        ),
        *(("put", f"players/{player}/{path}/", {}) for path in ("seat", "byes/2")),
        *(("put", f"matches/{match}/{path}/", {}) for path in ("table", "lock")),
        *(("post", path, {}) for path in ("log/1/undo/", "inbox/1/dismiss/", f"players/{player}/join/")),
        ("post", f"matches/{match}/no-show/", {"players": [player]}),
        ("post", "rounds/1/slips/", {"line": "1 a xb"}),
    ]:
        assert refusal(getattr(judge, method)(at(path), body)) == (403, "forbidden"), path
    assert everything_stored() == stored
    assert ok(judge.post(at("rounds/1/slips/"), {"line": "1 a"}))["match"]["result"] == "a"


@pytest.mark.slow("event")
def test_bad_input_gets_a_code_and_changes_nothing(desk):
    api, (match, _, bye), (a, b) = desk.api(), (table.id for table in desk.tables()), map(desk.id_of, "AB")
    invalid, missing, stale = (400, "invalid"), (404, "not_found"), (409, "stale")
    stored = everything_stored()
    for method, path, body, expected in [
        ("post", f"matches/{match}/correction/preview/", {}, invalid),
        ("post", f"matches/{match}/correction/preview/", {"games": {"a": 5, "b": 0}}, invalid),
        ("post", f"matches/{bye}/correction/preview/", {"result": "a"}, invalid),
        ("post", f"matches/{HUGE}/correction/", {"result": "a"}, missing),
        ("post", f"matches/{match}/correction/", {"result": "a", "remedy": "magic"}, invalid),
        ("post", f"matches/{match}/correction/", {"result": "a", "version": HUGE}, stale),
        ("get", f"rounds/{HUGE}/repair/", None, stale),
        ("post", "rounds/1/repair/", {"remedy": "again", "seed": 1}, invalid),
        ("post", "rounds/1/swap/", {"a": a, "b": b} | WHY, invalid),
        ("post", "rounds/1/swap/", {"a": a, "b": HUGE} | WHY, invalid),
        ("post", "rounds/1/swap/", {"a": a, "b": 0} | WHY, missing),
        ("post", "rounds/1/rearrange/", {"makes": [[]]} | WHY, invalid),
        ("post", "rounds/1/rearrange/", {"makes": [[1, 2, 3], "x", None]} | WHY, invalid),
        ("post", "rounds/1/rearrange/", {"breaks": [0]} | WHY, stale),
        ("post", "rounds/2/type/", WHY, invalid),
        ("post", "rounds/2/type/", {"matches": []} | WHY, invalid),
        ("post", "rounds/2/type/", {"matches": [{"a": a, "result": "a"}]} | WHY, invalid),
        ("post", "rounds/2/type/", {"text": "A,Nobody"} | WHY, invalid),
        ("post", "rounds/2/type/", {"text": "A,\0"} | WHY, invalid),
        ("post", "rounds/2/type/", {"text": "A,C"} | WHY, (409, "open_tables")),
        ("post", f"rounds/{HUGE}/type/", {"text": "A,C"} | WHY, stale),
        ("put", f"players/{a}/byes/{HUGE}/", WHY, invalid),
        ("put", f"players/{a}/byes/1/", WHY, (409, "refused")),
        ("post", "rounds/1/slips/", {"line": "9 a"}, missing),
        ("post", "rounds/1/slips/", {"line": "1 maybe"}, invalid),
        ("post", "rounds/1/slips/", {"line": "a"}, invalid),
        ("post", f"matches/{match}/slip/", {"drops": ["a"]}, invalid),
        ("post", f"matches/{match}/slip/", {"result": "a", "drops": ["c"]}, invalid),
        ("post", f"matches/{match}/no-show/", {"players": []}, invalid),
        ("post", f"matches/{bye}/no-show/", {"players": [a]}, invalid),
        ("put", "tables/", {"table_ranges": "9-1", "feature_tables": ""}, invalid),
        ("put", "tables/", {"table_ranges": "1-9"}, invalid),
        ("put", f"players/{a}/seat/", {"table": HUGE}, invalid),
        ("put", f"matches/{match}/table/", {"table": -1}, invalid),
        ("put", f"matches/{match}/lock/", {"locked": "perhaps"}, invalid),
        ("post", f"players/{a}/join/", {}, invalid),
        ("post", f"players/{a}/join/", {"player": a}, invalid),
        ("post", f"players/{a}/join/", {"person": 0}, missing),
        ("post", "rounds/1/unpublish/", {"id": HUGE}, stale),
        ("post", f"rounds/{HUGE}/reopen/", {}, missing),
        ("post", f"inbox/{HUGE}/dismiss/", {}, missing),
        ("post", f"log/{HUGE}/undo/", {}, missing),
    ]:
        assert refusal(getattr(api, method)(desk.endpoint(path), body)) == expected, (path, body)
    assert everything_stored() == stored
