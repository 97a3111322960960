"""A nine-player night, from the first start to the final standings."""

import json
from collections import Counter

import pytest
from playwright.sync_api import expect

from scripts.services import free_port
from tests.journeys.screens import assert_usable, create_event, create_owner, table, tap
from tests.processes import fetch, serving

pytestmark = pytest.mark.browser

PLAYERS = ["あらいぐま", "うさぎ", "カワウソ", "きつね", "たぬき", "白熊", "Badger", "Heron", "Lynx"]
WORDS = {
    "en": {
        "review": "Review a draft first",
        "open": "have no result yet",
        "final": "Final standings",
        "drop": "Drop",
    },
    "ja": {"review": "先に下書きを確認", "open": "結果が未入力の卓", "final": "最終順位", "drop": "棄権"},
}


class Scorecard:
    """What the clerk saw and tapped, kept apart from the product to check it."""

    def __init__(self):
        self.points, self.meetings = Counter(), []

    def note(self, page, keys):
        for row in page.locator("#tables > li").all():
            names = row.locator(".seat-name").all_inner_texts()
            won = (
                {"A": (3, 1), "B": (1, 3), "D": (0, 0)}[keys[int(row.get_attribute("data-table")) - 1]]
                if names[1:]
                else (3,)
            )
            self.points.update(dict(zip(names, won, strict=True)))
            self.meetings.append(frozenset(names))


@pytest.mark.parametrize(("language", "size"), [("ja", "tablet"), ("en", "desktop")])
def test_a_nine_player_night_from_first_start_to_final_standings(open_page, tmp_path, language, size):
    words, card, port = WORDS[language], Scorecard(), free_port()
    clerk, phone = open_page(size, language, timezone_id="Asia/Tokyo"), open_page("phone", language)
    main = clerk.locator("#main-step")

    with serving(tmp_path, "--port", port) as server:
        create_owner(clerk, server)
        public = create_event(clerk, server, "Friday night", PLAYERS)
        assert_usable(clerk)

        # Round 1: reviewed as a draft, which the phone does not see.
        clerk.get_by_role("button", name=words["review"]).click()
        expect(clerk.locator("#tables > li")).to_have_count(5)
        phone.goto(public + "pairings/")
        expect(phone.locator(".table-row")).to_have_count(0)
        main.click()
        expect(phone.locator(".table-row")).to_have_count(5)
        for number, key in enumerate("BAA", start=1):
            tap(clerk, number, key)
        main.click()
        expect(clerk.locator(".toast-error")).to_contain_text("4")
        tap(clerk, 4, "D")
        tap(clerk, 1, "A")  # the first tap was a mistake
        card.note(clerk, "AAAD")
        assert_usable(clerk)

        # Round 2: one tap to get there, and results by keyboard.
        main.click()
        expect(clerk.locator("#blocker")).to_contain_text(words["open"])
        clerk.wait_for_load_state()
        clerk.keyboard.type("1a2b3a4b")
        expect(clerk.locator(".is-open")).to_have_count(0)
        card.note(clerk, "ABAB")
        leaver = table(clerk, 4).locator(".seat-name").first.inner_text()
        clerk.goto(public + "console/players/")
        clerk.get_by_role("button", name=f"{words['drop']} {leaver}").click()
        expect(clerk.locator(".toast-success")).to_contain_text(leaver)

        # Scenario 6: the laptop dies, and the night goes on from what was saved.
        server.process.kill()
        expect(phone.locator("#offline")).to_be_visible()

    with serving(tmp_path, "--port", port) as server:
        expect(phone.locator("#offline")).to_be_hidden()
        clerk.goto(public + "console/")
        for keys in ("ABAA", "BAAB"):
            main.click()
            expect(clerk.locator(".is-open")).to_have_count(4)
            expect(clerk.locator("#tables")).not_to_contain_text(leaver)
            for number, key in enumerate(keys, start=1):
                tap(clerk, number, key)
            card.note(clerk, keys)
        main.click()
        expect(clerk.locator("#standings tbody tr")).to_have_count(9)
        assert_usable(clerk)

        phone.goto(public)
        expect(phone.get_by_role("heading", name=words["final"])).to_be_visible()
        rows = [
            row.locator(".name, strong").all_inner_texts()
            for row in phone.locator("#standings tbody tr").all()
        ]
        assert {name: int(points) for name, points in rows} == card.points
        assert len(set(card.meetings)) == len(card.meetings)

        phone.fill("[name=q]", "かわうそ")
        expect(phone.locator("#standings tbody tr")).to_have_count(1)
        phone.get_by_role("link", name="カワウソ").click()
        expect(phone.locator(".figures dd").nth(1)).to_have_text(str(card.points["カワウソ"]))
        event = json.loads(fetch(public.replace("/e/", "/api/v1/events/")))
        assert event["time_zone"] == "Asia/Tokyo"
        assert "Traceback" not in server.output
