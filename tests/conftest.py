import os
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from django.core.cache import cache
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from config.translations import compile_catalogues
from scripts import services
from tests.support.desk import Desk, finish_background_work

pytest_plugins = ["tests.support.selection", "tests.support.shortcuts"]

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


def pytest_configure():
    compile_catalogues(Path(django_settings.LOCALE_PATHS[0]))


def pytest_runtest_setup(item):
    if item.get_closest_marker("server") and not (
        os.environ.get("TORIKUMI_TEST_DATABASE_URL") and services.find_redis()
    ):
        pytest.skip("needs Postgres and Redis: install both, then run scripts/test.py")
    if item.get_closest_marker("browser") and not services.find_test_browser():
        pytest.skip("needs Chromium: install it, or set TORIKUMI_CHROMIUM")


@pytest.fixture(autouse=True)
def _fresh_process_state():
    cache.clear()
    translation.activate("en")


@pytest.fixture
def open_event(transactional_db):
    """Real commits, since pairing starts only once a write is committed."""
    return Desk.open


@pytest.fixture
def desk(open_event):
    """Four players, with round 1 published."""
    desk = open_event(4)
    desk.pair()
    return desk


@pytest.fixture
def redis_url():
    """A Redis for this test alone: a shared one would hand its tasks to another test's worker."""
    with services.redis(services.find_redis()) as url:
        yield url


@pytest.fixture
def reference_events():
    if not (folder := os.environ.get("TORIKUMI_REFERENCE_EVENTS")):
        pytest.skip("TORIKUMI_REFERENCE_EVENTS does not name a folder of real events")
    return Path(folder)


@pytest.fixture
def letters(settings, mailoutbox):
    """Sets a mail server. Calling it gives what was sent since the last call."""
    settings.MAIL_IS_SET_UP, settings.PUBLIC_URL = True, "https://events.example.org"

    def sent():
        finish_background_work()
        taken, mailoutbox[:] = list(mailoutbox), []
        return taken

    yield sent
    finish_background_work()


@pytest.fixture
def posted(open_event):
    """A, C, E and G won round 1, at tables 1 to 4. Round 2 is posted: AC, EG, BD, FH."""
    desk = open_event(list("ABCDEFGH"), planned_rounds=2)
    desk.type_round("A B a; C D a; E F a; G H a")
    desk.type_round("A C; E G; B D; F H")
    return desk
