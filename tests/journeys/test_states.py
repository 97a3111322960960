"""An installation with nothing in it, the error pages, and a server that goes away."""

import pytest
from playwright.sync_api import expect

from tests.journeys.screens import assert_usable, create_event, create_owner, table, tap
from tests.support.factories import PASSWORD
from tests.support.processes import serving

pytestmark = pytest.mark.browser


def test_a_new_installation_says_what_to_do_next(open_page, tmp_path):
    with serving(tmp_path) as server:
        page = open_page("phone", "ja")
        for address in (server.url, f"{server.url}/events/", server.link("Create the owner")):
            page.goto(address)
            expect(page.locator("main p:visible").first).not_to_be_empty()
            assert_usable(page)
        create_owner(page, server)
        expect(page.locator("main .button-main")).to_have_attribute("href", "/events/new/")
        assert_usable(page)


def test_each_error_has_a_page_of_ours_that_leads_back_to_what_was_typed(desk, site, open_page, monkeypatch):
    page = open_page("phone", "ja")

    def refused(status, act):
        with page.expect_navigation() as navigation:
            act()
        assert navigation.value.status == status
        expect(page.locator(".empty-code")).to_have_text(str(status))
        expect(page.locator("main a.button")).to_be_visible()
        assert_usable(page)

    def sign_in(password):
        page.goto(f"{site}/accounts/login/")
        page.fill("[name=login]", "nobody@example.com")
        page.fill("[name=password]", password)

    def send():
        page.locator("main .button-main").press("Enter")

    refused(404, lambda: page.goto(f"{site}/nowhere/"))

    sign_in(PASSWORD)
    page.context.clear_cookies()
    refused(403, send)
    page.locator("[data-back]").click()
    expect(page.locator("[name=login]")).to_have_value("nobody@example.com")

    sign_in(PASSWORD)
    page.locator("[name=csrfmiddlewaretoken]").evaluate("field => field.value = 'x'.repeat(4e6)")
    refused(413, send)

    for _ in range(6):
        sign_in("wrong")
        with page.expect_navigation() as navigation:
            send()
    assert navigation.value.status == 429
    expect(page.locator("form .notice-error")).to_be_visible()
    expect(page.locator("[name=login]")).to_have_value("nobody@example.com")

    # In a tab of its own, since a server error fails any page that open_page gave.
    monkeypatch.setattr("apps.web.public.views.live_page", None)
    page = page.context.new_page()
    refused(500, lambda: page.goto(site + desk.page()))


def test_a_form_sent_while_the_server_is_away_stays_and_goes_once_it_is_back(open_page, tmp_path):
    with serving(tmp_path) as server:
        page = open_page()
        create_owner(page, server)
        create_event(page, server, "Cup", ["あかね", "Lynx"])
        page.fill("[name=players]", "Puffin")
        page.context.set_offline(True)
        expect(page.locator("#offline")).to_be_visible()
        page.keyboard.press("Control+Enter")
        expect(page.locator(".toast-error")).to_be_visible()
        expect(page.locator("[name=players]")).to_have_value("Puffin")
        assert_usable(page)

        page.context.set_offline(False)
        page.keyboard.press("Control+Enter")
        expect(page.locator("#entered li")).to_have_count(3)


def test_a_result_changes_one_row_of_the_public_pairings_and_leaves_the_focus(open_page, tmp_path):
    with serving(tmp_path, "--demo") as server:
        clerk, by_table, by_name = open_page(), open_page("phone"), open_page("phone")
        clerk.goto(server.link("Organizer"))
        clerk.goto(f"{server.url}/e/demo/console/")
        for phone, order in ((by_table, "table"), (by_name, "name")):
            phone.goto(f"{server.url}/e/demo/pairings/?by={order}")
            phone.locator("[id^=row-]").evaluate_all("rows => rows.forEach(row => row.dataset.old = '')")
        name = table(clerk, 4).locator(".seat-name").first.inner_text()
        link = by_table.locator("a.seat", has_text=name)
        link.press("Shift")
        for done, number in enumerate((4, 5), start=1):
            tap(clerk, number, "A")
            expect(by_table.locator("[id^=row-]:not([data-old]):has(.badge-win)")).to_have_count(done)
            expect(by_name.locator("tr[id^=row-]:not([data-old]):has(.badge-win)")).to_have_count(2 * done)
        expect(link).to_be_focused()
