"""A hall carries on from a laptop, and takes its standings home."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.journeys.screens import assert_usable, create_owner
from tests.support.processes import serving

pytestmark = pytest.mark.browser

STORED = Path(__file__).parents[1] / "exchange" / "stored" / "version-1.torikumi"


def test_an_event_file_is_imported_and_exported_again(open_page, tmp_path):
    with serving(tmp_path) as server:
        page = open_page()
        create_owner(page, server)
        page.goto(f"{server.url}/events/import/")
        page.locator("[name=file]").set_input_files(STORED)
        page.locator("[name=slug]").fill("hall")
        page.locator("main .button-main").click()
        expect(page.get_by_role("link", name="Print new QR cards")).to_be_visible(timeout=60_000)
        assert_usable(page)

        page.goto(f"{server.url}/e/hall/console/export/")
        assert_usable(page)
        page.get_by_label("Round", exact=True).select_option("2")
        for form, button, ending in (
            ("pairings", "CSV", "冬の大会_Round_2.csv"),
            ("pairings", "Excel", "冬の大会_Round_2.xlsx"),
            ("event", "Download the event file", ".torikumi"),
        ):
            with page.expect_download() as download:
                page.locator(f"#export-{form}").get_by_role("button", name=button).click()
            assert download.value.suggested_filename.endswith(ending)
            page.wait_for_timeout(800)  # the page takes no tap straight after another
