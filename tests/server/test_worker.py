"""A worker outlives its broker, and says so when it does fail."""

import os
import subprocess
import sys

import pytest
import redis
from django.db import connection, transaction

from apps.infra import broker
from apps.pairings.models import Round
from scripts import services
from tests.support.processes import running, wait_until

pytestmark = [pytest.mark.server, pytest.mark.slow("process")]

_FAILING_WORKER = """
from apps.infra import celery
from config.cli import app
celery.Heartbeat.start = lambda step, parent: 1 / 0
app(["worker", "--concurrency", "1"])
"""


def test_a_worker_that_holds_tasks_when_redis_dies_works_again_afterwards(
    open_event, server_variables, settings
):
    desk = open_event(4)
    with services.started(services.Redis, services.find_redis()) as server:
        settings.CELERY_BROKER_URL, client = server.url, redis.Redis.from_url(server.url)
        variables = server_variables | {"REDIS_URL": server.url}
        with client, running("worker", "--concurrency", 1, ready="ready.", **variables) as worker:
            assert broker.send(broker.REFRESH_STANDINGS, desk.event.pk, delay=600)
            wait_until(lambda: "received" in worker.output and client.hlen("unacked"))
            with transaction.atomic(), connection.cursor() as cursor:  # holds a second task in mid-run
                cursor.execute("LOCK TABLE events_event")
                assert broker.send(broker.SEND_PUSH, desk.event.pk)
                wait_until(lambda: cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
                server.kill()
                wait_until(lambda: "Connection to broker lost" in worker.output)
            wait_until(lambda: "succeeded" in worker.output or worker.process.poll() is not None)
            server.start()
            desk.pair()
            wait_until(lambda: Round.objects.exists() or worker.process.poll() is not None, 60)
            assert worker.process.poll() is None, worker.output
    assert worker.process.returncode == 0


def test_a_worker_that_fails_exits_with_a_failure(server_variables):
    variables = os.environ | server_variables | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    ended = subprocess.run(
        [sys.executable, "-c", _FAILING_WORKER], env=variables, capture_output=True, text=True, timeout=120
    )
    assert (ended.returncode, "ZeroDivisionError" in ended.stderr) == (1, True), ended.stderr
