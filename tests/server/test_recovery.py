"""What the fault runs rely on, piece by piece."""

import socket
import threading
from datetime import timedelta

import pytest
import redis
from django.db import OperationalError
from django.utils import timezone

from apps.infra import broker
from apps.infra.leases import Lease
from apps.installation import periodic
from apps.pairings import jobs
from apps.pairings.models import PairingJob, Round
from apps.pairings.selectors.next_step import Step
from tests.support.processes import wait_until

Status = PairingJob.Status


@pytest.mark.parametrize(
    ("status", "age", "lease_left", "rounds"),
    [
        (Status.QUEUED, 0, 15, 0),
        (Status.QUEUED, 6, 9, 1),
        (Status.RUNNING, 60, 15, 0),
        (Status.RUNNING, 15, 0, 1),
        (Status.FAILED, 60, 0, 0),
    ],
)
def test_the_web_process_takes_up_only_a_job_that_nobody_has(
    open_event, monkeypatch, status, age, lease_left, rounds
):
    monkeypatch.setattr(broker, "send", lambda *task, **options: True)
    open_event(4).pair()
    now, second = timezone.now(), timedelta(seconds=1)
    PairingJob.objects.update(
        status=status, created_at=now - age * second, lease_until=now + lease_left * second
    )
    jobs.take_up_lost_jobs()
    assert Round.objects.count() == rounds


def test_a_job_that_loses_the_database_is_not_failed_and_runs_again(open_event, monkeypatch):
    def lose_the_database(job_id):
        raise OperationalError("server closed the connection unexpectedly")

    desk = open_event(4)
    with monkeypatch.context() as broken:
        broken.setattr(jobs, "_draw_unlocked", lose_the_database)
        desk.pair()
    assert PairingJob.objects.filter(status=Status.RUNNING).update(lease_until=timezone.now()) == 1
    jobs.take_up_lost_jobs()
    assert desk.progress.step is Step.ENTER_RESULTS


def test_a_long_job_renews_its_lease(open_event, monkeypatch, settings):
    settings.PAIRING_LEASE_SECONDS, draw = 0.3, jobs._draw_unlocked

    def draw_slowly(job_id):
        first = PairingJob.objects.get().lease_until
        wait_until(lambda: PairingJob.objects.get().lease_until > first)
        return draw(job_id)

    monkeypatch.setattr(jobs, "_draw_unlocked", draw_slowly)
    open_event(4).pair()
    assert PairingJob.objects.get().status == Status.DONE


def test_a_lease_that_ran_out_and_was_taken_is_lost_to_its_first_holder(open_event):
    open_event(4).pair()
    row = PairingJob.objects.all()
    first, second, third = (Lease(row, 60) for _ in range(3))
    row.update(lease_until=timezone.now())
    assert (first.take(), second.take(), first.renew()) == (True, False, True)
    row.update(lease_until=timezone.now())
    assert (second.take(), first.renew()) == (True, False)
    first.release()
    assert not third.take()
    second.release()
    assert third.take()


def test_periodic_work_that_is_slow_or_fails_holds_up_no_other(db, caplog):
    may_end, turns = threading.Event(), []
    works = (may_end.wait, lambda: 1 / 0, lambda: turns.append(1))
    with periodic.running([periodic.PeriodicJob(work, 0) for work in works]):
        wait_until(lambda: len(turns) > 1 and caplog.text.count("<lambda> failed") > 1)
        may_end.set()


@pytest.mark.one_database
@pytest.mark.slow("timeout")
def test_a_broker_that_hangs_is_left_alone_for_a_while(open_event, settings, caplog):
    desk = open_event(4)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.CELERY_BROKER_URL = f"redis://127.0.0.1:{silent.getsockname()[1]}/0"
        desk.play(2)
    assert (Round.objects.count(), caplog.text.count("The broker cannot be reached")) == (2, 1)


@pytest.mark.server
def test_an_organizer_can_pair_while_redis_is_full(open_event, server_variables, settings):
    desk, settings.CELERY_BROKER_URL = open_event(4), server_variables["REDIS_URL"]
    with redis.Redis.from_url(settings.CELERY_BROKER_URL) as server:
        server.config_set("maxmemory", 1)
        try:
            desk.pair()
        finally:
            server.config_set("maxmemory", 0)
    assert desk.progress.step is Step.ENTER_RESULTS
