import pytest
from playwright.sync_api import expect

from tests.journeys.screens import create_event, create_owner
from tests.support.processes import serving

pytestmark = pytest.mark.browser

# Playwright cannot look into a page that is being left, so the page keeps what its bar has said.
LISTEN = """() => new MutationObserver(() => {
    const panel = document.getElementById("working");
    if (!panel.hidden) sessionStorage.told = (sessionStorage.told ?? "") + panel.innerText;
}).observe(document.getElementById("working"), { subtree: true, childList: true, attributes: true })"""


def test_a_long_import_shows_how_far_it_has_got(open_page, tmp_path):
    rows = "".join(f"山田{n},やまだ,p{n}@example.org\n" for n in range(19_998))
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": f"名前,ふりがな,メール\n{rows}".encode()}
    with serving(tmp_path) as server:
        page = open_page()
        page.set_default_timeout(120_000)
        create_owner(page, server)
        event = create_event(page, server, "Cup", ["Ann", "Bo"])
        page.goto(f"{event}console/desk/list/")
        page.set_input_files("[name=file]", file)
        page.locator("main .button-main").click()
        page.wait_for_url("**/list/*/")
        page.evaluate(LISTEN)
        page.locator("main .button-main").click()
        page.wait_for_url("**/console/desk/")
        assert "/3) " in page.evaluate("sessionStorage.told")
        expect(page.locator("#working")).to_be_hidden()

        page.goto(f"{event}fairness/")
        with page.expect_download():
            page.locator("#results-file").click()
        expect(page.locator("#working")).to_be_hidden()
