import os
from pathlib import Path

import pytest
from django.conf import settings as django_settings
from django.contrib.contenttypes.management import create_contenttypes
from django.core.cache import cache
from django.db.backends.postgresql.operations import DatabaseOperations
from django.db.models.signals import post_migrate
from django.utils import translation
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from config.memory import collect_less_often
from config.translations import compile_catalogues
from scripts.services import find_chromium
from tests.desk import Desk, finish_background_work

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
hypothesis_settings.load_profile("seeded")


@pytest.hookimpl(trylast=True)
def pytest_configure():
    # Django would fill in two tables that the product never reads, after each test's flush.
    post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
    post_migrate.disconnect(create_contenttypes)
    DatabaseOperations.sql_flush = _delete_every_row
    compile_catalogues(Path(django_settings.LOCALE_PATHS[0]))


def pytest_collection_finish():
    collect_less_often()


def _delete_every_row(operations, style, tables, **_):
    """TRUNCATE makes new files for every table and index, which takes longer than most tests."""
    return ["; ".join(f"DELETE FROM {operations.quote_name(table)}" for table in tables)]


def pytest_runtest_setup(item):
    if item.get_closest_marker("server") and not os.environ.get("TORIKUMI_TEST_REDIS_URL"):
        pytest.skip("needs Postgres and Redis: install both, then run scripts/test.py")
    if item.get_closest_marker("browser") and not find_chromium():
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
