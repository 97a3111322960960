import errno
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from apps.installation.backups import archive, automatic, rows
from apps.pairings.end_event import finish_event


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


def test_a_failed_backup_does_not_stop_an_upgrade(transactional_db, monkeypatch):
    later = rows.known_migrations() | {("events", "9999_later")}
    monkeypatch.setattr(rows, "known_migrations", lambda: later)
    monkeypatch.setattr(automatic, "is_laptop", lambda: True)
    archive.folder().write_text("A file where the folder should be")
    automatic.back_up_before_upgrade()
    assert "No backup was written" in automatic.last_failure()
