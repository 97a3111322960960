import pytest
from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from playwright.sync_api import expect, sync_playwright

from apps.live.lane import Lane
from scripts.services import find_chromium
from tests.journeys.screens import SIZES
from tests.live.hosting import hosted

expect.set_options(timeout=15_000)

# Refusals and a lost connection are logged, though the page shows them properly.
EXPECTED_ERRORS = (
    "Failed to load resource",
    "Response Status Error",
    "htmx:sendError",
    "htmx:afterRequest",
    "htmx:sendAbort",
)


@pytest.fixture
def open_page(monkeypatch):
    """Opens pages in separate browsers. A script error or a request to the internet fails the test."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in this thread
    faults = []

    def note_console(message):
        if message.type == "error" and not message.text.startswith(EXPECTED_ERRORS):
            faults.append(message.text)

    def note_response(response):
        if response.status >= 500 or (response.status == 404 and "/static/" in response.url):
            faults.append(f"{response.status} {response.url}")

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:")):
            faults.append(request.url)

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=quiet)

        def open_(size="desktop", language="en", **options):
            page = browser.new_context(viewport=SIZES[size], locale=language, **options).new_page()
            page.on("console", note_console)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("request", note_request)
            page.on("response", note_response)
            return page

        yield open_
        browser.close()
    assert faults == []


@pytest.fixture
def site(transactional_db):
    """The address of the whole product, serving the tests' own database."""
    with hosted(Lane(WSGIMiddleware(get_wsgi_application()))) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def visit(site, open_page):
    """Opens a page of the event, as its organizer or as `user`, once it listens for changes."""

    def visit_(desk, path, size="tablet", language="en", user=None):
        page = open_page(size, language)
        if not path.startswith("/"):
            cookies = desk.browser(user).cookies.values()
            page.context.add_cookies([{"name": c.key, "value": c.value, "url": site} for c in cookies])
            path = desk.page(path)
        with page.expect_response("**/live/**"):
            page.goto(site + path)
        return page

    return visit_
