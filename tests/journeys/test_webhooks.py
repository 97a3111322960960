import pytest
from playwright.sync_api import expect

from tests.journeys.screens import assert_usable, create_event, create_owner
from tests.support.processes import serving
from tests.webhooks.receiver import receiving

pytestmark = pytest.mark.browser


def test_an_organizer_adds_tests_retries_and_removes_a_webhook(open_page, tmp_path):
    with receiving() as bot, serving(tmp_path, TORIKUMI_WEBHOOK_ALLOW="127.0.0.1") as server:
        page, bot.answers = open_page("phone"), [500]
        create_owner(page, server)
        page.goto(create_event(page, server, "Cup", ["あかね", "Lynx"]) + "console/more/")
        page.get_by_role("link", name="Webhooks").click()
        page.fill("[name=url]", bot.url)
        page.get_by_role("button", name="Add the webhook").click()
        page.get_by_role("button", name="Send a test").click()
        expect(page.locator(".deliveries")).to_contain_text("Not delivered")
        page.get_by_text("Signing secret and removal").click()
        expect(page.locator(".webhook-secret")).to_contain_text("whsec_")
        assert_usable(page)
        page.get_by_role("button", name="Send again").click()
        expect(page.locator(".deliveries")).to_contain_text("Delivered")
        page.get_by_text("Signing secret and removal").click()
        page.get_by_role("button", name="Remove the webhook").click()
        expect(page.locator(".toast")).to_contain_text("The webhook is removed.")
        assert (page.locator(".webhook").count(), bot.types) == (0, ["ping", "ping"])
