"""An event from its creation to its end, with nothing but keys."""

import pytest
from playwright.sync_api import expect

from tests.journeys.screens import table
from tests.support.factories import PASSWORD
from tests.support.processes import serving

pytestmark = pytest.mark.browser

NAMES = ["あかね", "Lynx", "白熊", "Puffin"]

# What is wrong with the focus, if anything. Past the last control it leaves the page, as it should.
FOCUS = """(wanted) => {
    const focused = document.activeElement;
    if (focused === document.body) return "nowhere";
    const { left, top, width, height } = focused.getClientRects()[0];
    const onTop = document.elementFromPoint(left + width / 2, top + Math.min(height / 2, 20));
    const { outlineStyle, outlineWidth } = getComputedStyle(focused);
    const hasRing = outlineStyle !== "none" && parseFloat(outlineWidth) >= 2;
    const isInPicker = focused.matches("[type=date], [type=time]"); // whose parts the browser marks
    if (!focused.contains(onTop) || !(hasRing || isInPicker)) return `unseen: ${focused.outerHTML}`;
    return focused.matches(wanted) ? "there" : "elsewhere";
}"""


def tab_to(page, wanted):
    expect(page.locator(wanted).first).to_be_visible()
    if page.evaluate("wanted => document.activeElement.matches(wanted)", wanted):
        return
    for _ in range(80):
        page.keyboard.press("Tab")
        focus = page.evaluate(FOCUS, wanted)
        assert not focus.startswith("unseen"), (page.url, focus)
        if focus == "there":
            return
    pytest.fail(f"Tab never reaches {wanted} on {page.url}")


def type_in(page, field, text):
    tab_to(page, field)
    page.keyboard.type(text)


def follow(page, control):
    tab_to(page, control)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def assert_won(page, number, key):
    expect(table(page, number).locator(f'[data-key="{key}"]')).to_have_attribute("aria-pressed", "true")


def test_a_clerk_runs_an_event_by_keyboard_and_always_sees_the_focus(open_page, tmp_path):
    with serving(tmp_path) as server:
        page = open_page()
        page.goto(server.link("Create the owner"))
        for name, value in {"name": "Clerk", "email": "clerk@example.com", "password": PASSWORD}.items():
            type_in(page, f"[name={name}]", value)
        follow(page, "main .button-main")
        follow(page, 'a[href="/events/new/"]')
        type_in(page, "[name=name]", "Cup")
        follow(page, "main .button-main")
        type_in(page, "[name=players]", "\n".join(NAMES))
        follow(page, "form:has([name=players]) button")
        expect(page.locator("#entered li")).to_have_count(len(NAMES))

        follow(page, '.tabs a[href$="/desk/"]')
        tab_to(page, "#visitors .tick")
        page.keyboard.press("Space")
        expect(page.locator('#visitors .tick[aria-pressed="true"]:focus')).to_have_count(1)
        follow(page, '.tabs a[href$="/console/"]')

        rounds = 0
        while not page.locator("#step.step-finished").count():
            follow(page, "#main-step")
            page.wait_for_selector("#step.step-finished, #tables .is-open")
            if page.locator("#step.step-finished").count():
                break
            rounds += 1
            page.wait_for_load_state()
            tab_to(page, '[data-table="1"] [data-key="B"]')
            page.keyboard.press("Space")
            assert_won(page, 1, "B")
            assert page.evaluate(FOCUS, '[data-table="1"] [data-key="B"]') == "there"
            page.keyboard.type("2a")
            assert_won(page, 2, "A")
            assert page.evaluate(FOCUS, "#table-number") == "there"
            expect(page.locator("#main-step.button-main")).to_be_visible()
        assert rounds >= 2

        follow(page, '.tabs a[href$="/standings/"]')
        expect(page.locator(".standings tbody tr")).to_have_count(len(NAMES))
        follow(page, '.tabs a[href$="/more/"]')
        follow(page, 'main a[href$="/closing/"]')
        tab_to(page, "main .tick")
        page.keyboard.press("Space")
        expect(page.locator('main .tick[aria-pressed="true"]:focus')).to_have_count(1)
