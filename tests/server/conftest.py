import os
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from apps.infra.errors import Refusal
from tests.support.processes import running


@pytest.fixture
def server_variables(transactional_db, redis_url):
    """What points another process at this test's database and broker."""
    address = os.environ["TORIKUMI_TEST_DATABASE_URL"].rpartition("/")[0]
    return {
        "DATABASE_URL": f"{address}/{connection.settings_dict['NAME']}",
        "REDIS_URL": redis_url,
    }


@pytest.fixture
def worker(server_variables, settings):
    settings.CELERY_BROKER_URL = server_variables["REDIS_URL"]
    with running("worker", ready="ready.", **server_variables) as started:
        yield started


@pytest.fixture
def at_once():
    """Runs the calls together, each on its own connection. A refusal is given back, not raised."""

    def run(calls):
        barrier = Barrier(len(calls))

        def call_one(call):
            try:
                connection.ensure_connection()
                barrier.wait()
                return call()
            except Refusal as refusal:
                return refusal
            finally:
                connection.close()

        with ThreadPoolExecutor(len(calls)) as pool:
            return list(pool.map(call_one, calls))

    return run
