"""From a card file to a list that is checked against a format."""

import pytest
from playwright.sync_api import expect

from tests.cards.made_up import ACG_CSV, ACG_LIST
from tests.journeys.screens import assert_usable, create_owner
from tests.support.processes import serving

pytestmark = pytest.mark.browser


@pytest.mark.rule("3.5")
@pytest.mark.parametrize(("size", "language"), [("phone", "ja"), ("desktop", "en")])
def test_an_organizer_imports_cards_bans_one_and_tries_a_list(open_page, tmp_path, size, language):
    page = open_page(size, language)

    def go_on(selector="main .button-main"):
        assert_usable(page)
        page.wait_for_timeout(750)  # a page takes no tap just after it appears
        with page.expect_navigation():
            page.locator(selector).first.click()

    with serving(tmp_path) as server:
        create_owner(page, server)
        go_on('a[href="/cards/"]')
        go_on('#acg a[href*="pools/new"]')
        page.fill("[name=name]", "全カード")
        go_on()
        go_on()
        file = {
            "name": "cards.csv",
            "mimeType": "text/csv",
            "buffer": f"{ACG_CSV}\nX,謎,,,,多い".encode("cp932"),
        }
        page.set_input_files("[name=file]", file)
        go_on()
        expect(page.locator("#added li")).to_have_count(15)
        expect(page.locator("#doubts")).to_contain_text("多い")
        go_on()
        page.fill("#q", "ｶﾜｳｿ")
        expect(page.locator("#found li")).to_have_count(1)
        go_on("#found li a")
        go_on(".back")
        go_on(".back")
        go_on('#acg a[href*="formats/new"]')
        page.fill("[name=name]", "春の大会")
        page.fill("[name=banned]", "T2-050")
        go_on()
        go_on("#try")
        page.fill("[name=text]", ACG_LIST.replace("落とし穴", "落し穴"))
        go_on()
        expect(page.locator("#verdict li")).to_contain_text(["月夜のカワウソ", "落とし穴"])
        assert_usable(page)
