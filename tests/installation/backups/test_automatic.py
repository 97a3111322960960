import errno
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer
from django.utils import timezone

from apps.installation.backups import archive, automatic, rows
from apps.pairings.end_event import finish_event
from config.cli import startup


@pytest.fixture(autouse=True)
def clock(settings, tmp_path, monkeypatch):
    settings.DATA_DIR, clock = tmp_path, SimpleNamespace(now=0)
    monkeypatch.setattr(
        automatic, "time", SimpleNamespace(monotonic=lambda: clock.now, time=automatic.time.time)
    )
    monkeypatch.setattr(automatic, "_failure", "")
    return clock


def backups_after_a_look(schedule):
    schedule.back_up_if_due()
    return len(list(archive.folder().glob("auto-*.zip")))


def test_each_round_and_the_end_make_one_backup_and_results_wait_five_minutes(open_event, clock):
    desk, schedule = open_event(4, planned_rounds=2), automatic.Schedule()
    assert backups_after_a_look(schedule) == 0
    desk.pair()
    assert [backups_after_a_look(schedule), backups_after_a_look(schedule)] == [1, 1]
    desk.enter_all()
    assert backups_after_a_look(schedule) == 1
    clock.now += 300
    assert backups_after_a_look(schedule) == 2
    clock.now += 300
    assert backups_after_a_look(schedule) == 2
    desk.play(1)
    desk.run(finish_event)
    assert backups_after_a_look(schedule) == 3


@pytest.mark.slow("event")
def test_a_start_backs_up_only_what_the_last_backup_lacks(desk):
    assert [backups_after_a_look(automatic.Schedule()) for _ in range(2)] == [1, 1]
    desk.enter_all()
    assert backups_after_a_look(automatic.Schedule()) == 2


@pytest.mark.slow("event")
def test_a_failed_backup_is_told_stops_nothing_and_is_tried_again(desk, clock, monkeypatch, caplog):
    def full_disk(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    schedule, browser = automatic.Schedule(), desk.browser()
    with monkeypatch.context() as broken:
        broken.setattr(archive.os, "fsync", full_disk)
        schedule.back_up_if_due()
    assert (list(archive.folder().iterdir()), "No space left on device" in caplog.text) == ([], True)
    desk.enter_all()
    desk.pair()
    assert "The automatic backup failed" in browser.get(desk.page("console/")).text
    desk.enter_all()
    desk.run(finish_event)
    assert "The automatic backup failed" in browser.get(desk.page("console/")).text
    clock.now += 30
    assert backups_after_a_look(schedule) == 1
    assert "The automatic backup failed" not in browser.get(desk.page("console/")).text


def test_the_newest_twenty_and_the_last_of_fourteen_days_are_kept_and_no_other_kind_is_deleted(desk):
    archive.folder().mkdir()
    start = datetime(2020, 1, 1, tzinfo=UTC)
    days = [
        [archive.new_path("auto", start + timedelta(days=d, hours=h)) for h in range(20)] for d in range(20)
    ]
    others = [archive.new_path(kind, start) for kind in ("torikumi", "before-restore", "before-upgrade")]
    others.append(archive.folder() / "auto-my own.zip")
    for file in [*others, *(file for day in days for file in day)]:
        file.touch()
    automatic.Schedule().back_up_if_due()
    *left, newest = sorted(set(archive.folder().iterdir()) - set(others))
    assert left == [*(day[-1] for day in days[-13:-1]), *days[-1][-19:]]
    assert newest.stat().st_size > 0
    assert all(file.exists() for file in others)


@pytest.fixture
def upgrade(transactional_db, monkeypatch):
    """Starts as a later version would. Gives the backups that were there at each migration."""
    later, migrated = rows.known_migrations() | {("events", "9999_later")}, []
    monkeypatch.setattr(rows, "known_migrations", lambda: later)
    monkeypatch.setattr(
        "django.core.management.call_command", lambda *_, **__: migrated.append(backups_before_upgrades())
    )
    return migrated


def backups_before_upgrades():
    return sorted(archive.folder().glob("before-upgrade-*.zip"))


def test_an_upgrade_stops_until_its_backup_is_written_on_either_database(upgrade, capsys):
    archive.folder().write_text("A file where the folder should be")
    with pytest.raises(typer.Exit) as stopped:
        startup.migrate()
    told = capsys.readouterr().err
    assert (stopped.value.exit_code, upgrade, told.count("\n")) == (2, [], 1)
    assert all(part in told for part in ("was not started", "File exists", f"room in {archive.folder()}"))

    archive.folder().unlink()
    startup.migrate()
    ((made,),) = upgrade
    with archive.read_backup(made) as backup:
        assert backup.migrations == rows.applied_migrations()


def test_an_upgrade_that_keeps_failing_halfway_keeps_the_backup_from_before_it(upgrade, monkeypatch):
    monkeypatch.setattr(rows, "take_snapshot", Path.touch)
    startup.migrate()
    (first,) = backups_before_upgrades()
    halfway = rows.applied_migrations() | {("events", "9998_halfway")}
    monkeypatch.setattr(rows, "applied_migrations", lambda: halfway)
    for _ in range(7):
        startup.migrate()
    assert (backups_before_upgrades()[0], len(backups_before_upgrades())) == (first, 6)


def test_backups_go_on_after_the_clock_is_set_back_and_the_newest_are_kept(open_event, monkeypatch):
    monkeypatch.setattr(automatic, "KEPT_NEWEST", 2)
    desk, schedule = open_event(4), automatic.Schedule()
    desk.play(1)
    schedule.back_up_if_due()
    desk.pair()
    schedule.back_up_if_due()
    earlier = set(archive.stored_files())

    monkeypatch.setattr(timezone, "now", lambda: datetime.now(UTC) - timedelta(hours=1))
    desk.enter_all()
    desk.pair()
    schedule.back_up_if_due()
    desk.enter_all()
    automatic.Schedule().back_up_if_due()  # as after a restart
    later = sorted(set(archive.stored_files()) - earlier)
    assert (len(later), archive.stored_files()[-2:]) == (2, later)
    assert archive.manifest_of(later[-1])["last_write"] == desk.event.log.latest("id").pk
