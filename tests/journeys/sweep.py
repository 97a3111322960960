"""Opens pages in several looks, and notes what is wrong with each.

TORIKUMI_LOOKS is `all`, or a list such as `phone-en-light,tablet-ja-dark`.
TORIKUMI_SCREENSHOTS names a folder for a picture of each page in each look.
TORIKUMI_PAGES is a regular expression that picks pages by name.
"""

import os
import re
from itertools import product
from pathlib import Path
from typing import NamedTuple

from axe_playwright_python.base import AXE_SCRIPT
from django.conf import settings

from tests.journeys.screens import SIZES

USUAL_LOOKS = "phone-ja-light,desktop-ja-dark"
ONLY_PAGES = os.environ.get("TORIKUMI_PAGES", "")

# A scheme changes nothing but colours, so the dark looks skip axe's other rules.
INSPECT = """async (isDark) => {
    const folds = [...document.querySelectorAll("details:not([open])")];
    const mains = [...document.querySelectorAll(".button-main")].filter((button) => button.checkVisibility());
    folds.forEach((fold) => (fold.open = true));
    const options = { resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run(isDark ? { ...options, runOnly: ["color-contrast"] } : options);
    const faults = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 160)}`);
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth > clientWidth) faults.push(`${scrollWidth} px wide`);
    if (mains.length > 1) faults.push(`main buttons: ${mains.map((button) => button.innerText)}`);
    folds.forEach((fold) => (fold.open = false));
    return faults;
}"""


class Look(NamedTuple):
    size: str
    language: str
    scheme: str


def _looks():
    asked = os.environ.get("TORIKUMI_LOOKS", USUAL_LOOKS)
    every = product(SIZES, ("ja", "en"), ("light", "dark"))
    looks = every if asked == "all" else (name.split("-") for name in asked.split(","))
    return [Look(*look) for look in looks]


class Sweep:
    def __init__(self, open_page, site):
        self.faults, self._site, self._name, self._pages = [], site, "", {}
        for language in {look.language for look in _looks()}:
            page = self._pages[language] = open_page("phone", language)
            page.add_init_script(AXE_SCRIPT)
            page.on("response", self._note_response)

    def visit(self, name, address, session="", status=200, then=lambda page: None):
        """`then` takes the page on to a state that no address leads to."""
        if not re.search(ONLY_PAGES, name):
            return
        self._name = name
        for language, page in self._pages.items():
            looks = [look for look in _looks() if look.language == language]
            page.goto("about:blank")  # or the last page would go on asking, as someone else
            page.context.clear_cookies()
            cookie = {"name": settings.SESSION_COOKIE_NAME, "value": session, "url": self._site}
            page.context.add_cookies([cookie] if session else [])
            page.set_viewport_size(SIZES[looks[0].size])
            assert page.goto(self._site + address).status == status, name
            then(page)
            if page.locator("#docs").count():  # drawn by a script
                page.wait_for_selector("#docs .opblock-tag", timeout=120_000)
            for look in looks:
                self._inspect(page, look)

    def _inspect(self, page, look):
        page.set_viewport_size(SIZES[look.size])
        page.emulate_media(color_scheme=look.scheme)
        if folder := os.environ.get("TORIKUMI_SCREENSHOTS"):
            picture = Path(folder, "-".join(look), re.sub(r"\W+", "-", self._name).strip("-") + ".png")
            page.screenshot(path=picture, full_page=True, caret="initial")
        found = page.evaluate(INSPECT, look.scheme == "dark")
        self.faults += [f"{self._name} ({'-'.join(look)}): {fault}" for fault in found]

    def _note_response(self, response):
        if response.status >= 400 and not response.request.is_navigation_request():
            self.faults.append(f"{self._name}: {response.status} {response.url}")
