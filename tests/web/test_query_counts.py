import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.rules.simulator import Chances, simulate

PAGES = ["", "pairings/?by=name", "pairings/?round=1", "pairings/?q=P", "standings/", "about/", "console/"]
PAGES += [f"console/{path}/" for path in ("players", "standings", "settings", "share", "log", "rounds/1")]
PAGES += ["screen/", "console/desk/", "console/hall/", "console/desk/last-call/"]
PAGES += [f"console/print/{kind}/" for kind in ("by-name", "by-table", "slips", "standings", "cards")]
ENDPOINTS = ["desk/", "reports/", "", "progress/", "players/", "rounds/", "rounds/3/", "standings/", "log/"]


def query_counts(desk):
    browser, api, counts = desk.browser(), desk.api(), {}

    def count(name, request):
        cache.clear()
        with CaptureQueriesContext(connection) as queries:
            assert request().status_code == 200, name
        counts[name] = len(queries)

    desk.pair(publish=False)
    count("draft", lambda: browser.get(desk.page("console/")))
    api.post(desk.endpoint("rounds/3/publish/"))
    table = desk.tables()[0]
    for path in PAGES:
        count(f"page {path}", lambda path=path: browser.get(desk.page(path)))
    for path in ENDPOINTS:
        count(f"api {path}", lambda path=path: api.get(desk.endpoint(path)))
    count("record", lambda: browser.get(desk.page(f"players/{table.a.player.id}/")))
    count("own page", lambda: browser.get(desk.own_page(table.a.player.id)))
    count("table", lambda: browser.get(desk.page(f"console/matches/{table.id}/")))
    sent = {"pick": "a", "version": 0, "seen": str(browser.get(desk.page("console/")).context["seen"])}
    address = desk.page(f"console/matches/{table.id}/result/")
    count("tap", lambda: browser.post(address, sent, headers={"HX-Request": "true"}))
    return counts


@pytest.mark.slow("large")
def test_pages_make_the_same_number_of_queries_for_8_players_and_512(open_event):
    small, large = (
        query_counts(open_event(simulate(size, 2, 1, planned_rounds=9, chances=Chances(draw=0, drop=0))))
        for size in (8, 512)
    )
    assert small == large
