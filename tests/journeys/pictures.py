"""The manual's screenshots, taken from the demo in each language. scripts/screenshots.py runs this."""

import base64
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from scripts.services import find_chromium
from tests.support.processes import serving

PICTURES = Path(__file__).parents[2] / "docs" / "img"
LANGUAGES = ("en", "ja")
SCREENS = {"console": (1120, 800), "floor": (820, 700), "phone": (360, 700)}

_OVERVIEW = """
<!doctype html>
<body style="margin: 0; padding: 24px; display: flex; gap: 24px; width: max-content">
<style>img {{ height: 640px; border: 6px solid #2f3345; border-radius: 18px }}</style>
<img src="data:image/png;base64,{console}"><img src="data:image/png;base64,{phone}">
"""


def take_pictures(browser, folder):
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as data, serving(data, "--demo") as server:
            pictures = _demo_screens(browser, server, language)
        pictures["overview"] = _side_by_side(browser, pictures)
        for name, picture in pictures.items():
            (folder / f"{name}.{language}.png").write_bytes(picture)


def _demo_screens(browser, server, language):
    console, floor, phone = (
        browser.new_page(viewport={"width": width, "height": height}, locale=language)
        for width, height in SCREENS.values()
    )
    console.goto(server.link("Organizer"))
    expect(console.locator("#tables .is-open").first).to_be_visible()
    phone.goto(server.link("Player"))
    expect(phone.locator(".phase-table")).to_be_visible()
    pictures = {"console": console.screenshot(), "phone": phone.screenshot()}

    floor.goto(server.link("Judge"))
    with phone.expect_response("**/call/"):
        phone.click("#call")
    floor.reload()
    pictures["floor"] = floor.screenshot()
    for page in (console, floor, phone):
        page.close()
    return pictures


def _side_by_side(browser, pictures):
    page = browser.new_page(viewport={"width": 1500, "height": 800})
    page.set_content(
        _OVERVIEW.format(**{name: base64.b64encode(png).decode() for name, png in pictures.items()})
    )
    return page.locator("body").screenshot(omit_background=True)


if __name__ == "__main__":
    if not (chromium := find_chromium()):
        sys.exit("Chromium is missing: apt install chromium, or set TORIKUMI_CHROMIUM to Chrome's path.")
    with sync_playwright() as playwright:
        take_pictures(playwright.chromium.launch(executable_path=chromium), PICTURES)
    print(f"The screenshots are in {PICTURES}")
