import pytest
from django.utils import timezone

from apps.infra import broker
from apps.infra.bulk import insert_rows
from apps.pairings import jobs, storage
from apps.pairings.models import Match, PairingJob, Round, Seat, StandingsCache
from apps.pairings.selectors.history import plays_of
from apps.pairings.selectors.next_step import Step
from apps.pairings.selectors.stages import stage_of
from apps.pairings.standings import _compute_and_keep, refresh_standings
from apps.players.services import rename_player
from apps.rules.field import Field
from apps.rules.pairing import pair_round
from apps.rules.results_file import AsPaired, as_paired_to_json
from scripts.services import free_port


@pytest.fixture
def queue(monkeypatch):
    """Tasks wait here, as they do in a broker with no worker."""
    sent = []
    monkeypatch.setattr(broker, "is_set_up", lambda: True)
    monkeypatch.setattr(broker, "send", lambda task, row_id, delay=None: sent.append((task, row_id)) or True)
    return sent


def test_a_failure_halfway_leaves_no_partial_round_and_a_retry_keeps_the_seed(open_event, monkeypatch):
    """Scenario 4, in process."""
    desk = open_event(9)
    with monkeypatch.context() as broken:
        broken.setattr(
            storage, "insert_rows", lambda model, rows: 1 / 0 if model is Seat else insert_rows(model, rows)
        )
        desk.pair()
    assert (Round.objects.count(), Match.objects.count()) == (0, 0)
    assert desk.progress.step is Step.RETRY_PAIRING
    assert "did not finish" in desk.browser().get(desk.page("console/")).text

    desk.pair()
    assert (len(desk.tables()), desk.progress.round.seed) == (5, PairingJob.objects.get().seed)


def test_a_job_asked_for_twice_and_delivered_twice_makes_one_round(open_event, queue):
    """Scenario 7, in turn."""
    desk = open_event(8)
    job = desk.pair()["job"]
    assert (desk.pair()["job"], desk.progress.step) == (job, Step.WAIT_FOR_PAIRING)
    assert [jobs.run_job(job), jobs.run_job(job)] == [0, 0]
    assert (Round.objects.count(), Seat.objects.count()) == (1, 8)


def test_a_lease_is_respected_until_it_expires(open_event, queue):
    job = open_event(8).pair()["job"]
    PairingJob.objects.update(status=PairingJob.Status.RUNNING)
    assert jobs.run_job(job) > 0
    assert not Round.objects.exists()
    PairingJob.objects.update(lease_until=timezone.now())
    assert (jobs.run_job(job), Round.objects.count()) == (0, 1)


def test_a_job_that_no_worker_takes_can_be_run_from_the_console(open_event, queue):
    desk = open_event(8)
    desk.pair()
    PairingJob.objects.update(lease_until=timezone.now())
    assert desk.progress.step is Step.RETRY_PAIRING
    desk.pair()
    assert desk.progress.step is Step.ENTER_RESULTS


def test_a_restart_takes_up_the_job_that_died_with_the_process(open_event, monkeypatch):
    desk = open_event(8)
    with monkeypatch.context() as dead:
        dead.setattr(jobs, "dispatch", lambda job_id: PairingJob.objects.update(status="running"))
        desk.pair()
    jobs.resume_unfinished_jobs()
    assert desk.progress.step is Step.ENTER_RESULTS


def test_pairing_works_while_the_broker_is_down(open_event, settings):
    desk = open_event(8)
    settings.CELERY_BROKER_URL = f"redis://127.0.0.1:{free_port()}/0"
    desk.pair()
    assert desk.progress.step is Step.ENTER_RESULTS


def test_players_who_drop_while_the_round_is_computed_are_left_out(open_event, monkeypatch):
    desk = open_event(8)
    staying, compute = list(desk.standings()), jobs._draw_unlocked

    def compute_then_lose_a_player(job_id):
        draw = compute(job_id)
        desk.drop(staying.pop())
        return draw

    monkeypatch.setattr(jobs, "_draw_unlocked", compute_then_lose_a_player)
    desk.pair()
    assert len(staying) == 6
    assert sorted(Seat.objects.values_list("entry_id", flat=True)) == sorted(staying)


@pytest.mark.parametrize(("is_written_to", "readings"), [(False, 1), (True, 2)])
def test_the_history_is_read_again_only_after_a_write(open_event, monkeypatch, is_written_to, readings):
    desk = open_event(8)
    read, compute, seen = jobs._fields_of, jobs._draw_unlocked, []

    def compute_then_write(job_id):
        draw = compute(job_id)
        if is_written_to:
            desk.run(rename_player, desk.event.entries.first().pk, "Renamed", "")
        return draw

    monkeypatch.setattr(jobs, "_fields_of", lambda *given: seen.append(given) or read(*given))
    monkeypatch.setattr(jobs, "_draw_unlocked", compute_then_write)
    desk.pair()
    assert (len(seen), len(desk.tables())) == (readings, 4)


def test_a_round_stores_what_is_needed_to_replay_it(open_event):
    desk = open_event(11)
    desk.play(2)
    (play,) = plays_of(desk.event, stage_of(desk.event))
    field = Field.of(play.records, play.present, rounds_after=1)
    desk.pair()
    stored = desk.progress.round
    assert stored.as_paired == [as_paired_to_json(AsPaired(field, pair_round(field, stored.seed), "2"))]


def test_a_burst_of_results_costs_one_standings_job(open_event, request):
    desk = open_event(16)
    desk.pair()
    sent = request.getfixturevalue("queue")
    desk.enter_all()
    assert sent == [(broker.REFRESH_STANDINGS, desk.event.pk)]
    refresh_standings(desk.event.pk)
    assert StandingsCache.objects.get(stage__number=1).revision == desk.event.standings_revision


def test_a_slow_standings_job_never_replaces_a_newer_one(desk):
    seen_by_the_slow_job = desk.event
    desk.enter_all()
    refresh_standings(desk.event.pk)
    _compute_and_keep(seen_by_the_slow_job, stage_of(desk.event))
    assert StandingsCache.objects.get(stage__number=1).revision == desk.event.standings_revision


def test_pairing_never_reads_the_cached_standings(desk):
    desk.enter_all()
    winners = {table.a.player.id for table in desk.tables()}
    StandingsCache.objects.update(revision=10**9, rows=[])
    desk.pair()
    assert {side.own.player.id for side in desk.tables()[0].sides} == winners
