"""A verdict on the screen is about the text that is on the screen."""

import pytest
from playwright.sync_api import expect

from tests.decklists.decks import ACG_LIST
from tests.journeys.screens import assert_usable
from tests.journeys.test_corrections import phone_of
from tests.journeys.test_decks import begin_list, hand_in, open_event
from tests.support.processes import serving

pytestmark = pytest.mark.browser


def test_an_abandoned_draft_is_named_and_has_no_verdict(open_page, tmp_path):
    clerk, phone = open_page("desktop", "en"), open_page("phone", "en")
    with serving(tmp_path) as server:
        begin_list(phone_of("Fox", clerk, open_event(clerk, server, "acg"), phone))
        phone.fill("#text-deck", ACG_LIST)
        hand_in(phone)
        own, verdict = phone.url.split("#")[0], phone.locator(".verdict")
        phone.goto(own + "edit/")
        expect(verdict).to_contain_text("No problems found")
        phone.fill("#text-deck", "14 Badger")
        expect(verdict).to_be_hidden()
        expect(phone.locator(".deck-changed")).to_be_visible()

        phone.goto(own)
        phone.goto(own + "edit/")
        expect(phone.locator("#text-deck")).to_have_value("14 Badger")
        expect(phone.locator("#draft-deck")).to_be_visible()
        expect(phone.locator("#report-deck")).to_be_hidden()
        assert_usable(phone)
        phone.locator("[data-discards]").click()
        expect(verdict).to_be_visible()
        phone.reload()
        expect(phone.locator("#text-deck")).to_have_value(ACG_LIST)
        expect(phone.locator("#draft-deck")).to_be_hidden()
