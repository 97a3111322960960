import re

import pytest
from django.test import Client

from apps.events.models import Role
from apps.penalties.zones import set_zones

HTMX = {"HX-Request": "true"}


def numbers(answer):
    return [table.table for table in answer.context["tables"]]


@pytest.mark.parametrize(("players", "rows"), [(257, 129), (258, 50)])
def test_a_round_is_listed_whole_up_to_128_tables(open_event, players, rows):
    desk = open_event(players)
    desk.pair()
    for path in ("console/", "console/arrange/"):
        assert len(numbers(desk.browser().get(desk.page(path)))) == rows


@pytest.mark.slow("large")
def test_a_window_reaches_every_table_and_is_patched_alone(open_event):
    desk = open_event(261)
    desk.pair()
    client, tables, console = desk.browser(), desk.tables(), desk.page("console/")
    seen = str(client.get(console).context["seen"])

    reached, link = [], "?open=1"
    while link:
        answer = client.get(console + link)
        reached, link = reached + numbers(answer), answer.context["paging"].next
        desk.enter(tables[reached[-1] - 1])  # a table that finishes makes the next page skip none
    assert reached == list(range(1, 131))
    assert numbers(client.get(console, {"q": tables[120].a.player.name})) == [121]
    assert numbers(client.get(console, {"table": 130})) == [130]
    assert numbers(client.get(console, {"start": 10**8}))[-1] is None  # the bye
    assert numbers(client.get(console, {"q": "\0", "start": "-1", "table": "9" * 40})) == []

    shown = "_".join(f"{table.id}.{table.revision}" for table in tables[:50])
    patch = client.get(f"{console}changes/", {"seen": seen, "shown": shown}, headers=HTMX)
    assert numbers(patch) == [50]
    assert "Results in: 3 of 130" in patch.text
    # A row that was on its way while the screen caught up is still mended.
    now = {"seen": str(patch.context["seen"]), "shown": f"{tables[99].id}.{tables[99].revision}"}
    assert numbers(client.get(f"{console}changes/", now, headers=HTMX)) == [100]
    assert client.get(f"{console}changes/", now | {"shown": "x._9"}, headers=HTMX).status_code == 204


def test_tables_are_fetched_only_from_the_round_that_the_screen_may_have(open_event):
    desk = open_event(258)
    desk.pair(publish=False)
    console = desk.page("console/")
    draft = desk.browser().get(console).context["round"].pk
    assert numbers(desk.browser().get(console, {"table": 129}, headers={"X-Round": str(draft)})) == [129]
    for client, round_id in ((desk.browser(), draft + 1), (desk.browser(desk.staff(Role.JUDGE)), draft)):
        answer = client.get(console, headers={"X-Round": str(round_id)})
        assert (answer.headers["HX-Refresh"], answer.text) == ("true", "")


@pytest.mark.slow("large")
def test_the_grid_stays_small_and_reaches_every_table_whatever_the_zones(open_event):
    desk = open_event(600)
    desk.pair()
    desk.run(set_zones, [("Stage", "1-4"), ("Hall", "11-290")])
    client, floor = desk.browser(), desk.page("console/floor/")
    zones = [zone.name for zone in client.get(floor).context["zones"]]
    assert zones == ["Stage", "Hall 11–138", "Hall 139–266", "Hall 267–290", "Other tables"]
    tiles = [client.get(floor, {"zone": zone}).context["tiles"] for zone in range(1, 6)]
    assert [len(shown) for shown in tiles] == [4, 128, 128, 24, 16]
    assert {table.view.table for shown in tiles for table, _ in shown} == set(range(1, 301))


def test_a_long_last_call_comes_in_pages_but_leaves_out_everyone_missing(open_event):
    desk = open_event(260)
    answer = desk.browser().get(desk.page("console/desk/last-call/"), {"page": 2})
    assert len(answer.context["page"]) == 3
    assert "Close entry without 260 missing players" in answer.text


@pytest.mark.parametrize("show", ["", "pairings", "standings"])
def test_venue_screens_share_a_list_and_leave_nobody_out(open_event, show):
    desk = open_event(11)
    if show:
        desk.pair()

    def names(**share):
        return re.findall(
            r"<li>.*?<bdi>(.*?)</bdi>", Client().get(desk.page("screen/"), {"show": show} | share).text
        )

    shares = [names(screen=screen, screens=3) for screen in (1, 2, 3)]
    assert [len(share) for share in shares] == [3, 4, 4]
    assert [name for share in shares for name in share] == names()
    assert names(screen=9, screens=3) == shares[2]
    assert names(screen=1, screens=12) == names(screen="x", screens=0) == names()


@pytest.mark.slow("large")
def test_saving_a_tables_page_leads_back_to_its_row(open_event):
    desk = open_event(260)
    desk.pair()
    client, tables = desk.browser(), desk.tables()

    def save(table, query=""):
        address = desk.page(f"console/matches/{table.id}/")
        page = client.get(address, headers={"Referer": f"http://testserver{desk.page('console/')}{query}"})
        given = {"version": table.version, "outcome": "a", "came_from": page.context["came_from"]}
        saved = client.post(address, given)
        assert saved.url == page.context["round_page"]  # where Cancel leads
        return saved.url.partition("#")[2], numbers(client.get(saved.url, follow=True))

    assert save(tables[0]) == ("", list(range(1, 51)))
    assert save(tables[119]) == (f"match-{tables[119].id}", list(range(101, 131)))
    assert save(tables[60], "?open=1&start=60")[1] == list(range(62, 112))
    assert save(tables[70], "?q=71")[1].count(71) == 1
