import errno
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import typer
from django.db import connection

from apps.installation.backups import archive, rows
from apps.installation.backups.carry_over import carry_over
from apps.players.announcements import announce
from config.cli import backups, data_checks, startup
from tests.support.databases import new_installation
from tests.upgrades import files
from tests.upgrades.answers import rows_in


@pytest.fixture
def refusal(transactional_db, capsys):
    def start():
        with pytest.raises(typer.Exit) as stopped:
            startup.migrate()
        told = capsys.readouterr().err
        assert (stopped.value.exit_code, told.count("\n")) == (2, 1)
        return told

    return start


def store_backup():
    archive.folder().mkdir()
    return shutil.copy(files.STORED / "database-0.1.0.zip", archive.new_path("auto"))


@pytest.mark.parametrize("state", ["missing", "no bytes", "no tables"])
def test_a_lost_database_beside_backups_is_no_new_installation(refusal, settings, tmp_path, state):
    with new_installation(settings, tmp_path):
        backup = store_backup()
        if state == "no bytes":
            (tmp_path / "torikumi.sqlite3").touch()
        elif state == "no tables":
            connection.ensure_connection()
        for told in (refusal(), refusal()):
            assert all(part in told for part in ("missing or empty", "`torikumi restore`", str(backup)))
        assert rows.applied_migrations() == set()


@pytest.mark.parametrize("place", ["head", "schema", "a statement", "a table", "cut short"])
@pytest.mark.sqlite_only
def test_a_damaged_file_is_named_and_left_as_it_is(refusal, settings, tmp_path, place):
    rows.take_snapshot(file := tmp_path / "torikumi.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        (page,) = database.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = 'events_event'"
        ).fetchone()
    sound = file.read_bytes()
    at = {"head": 0, "schema": 100, "a table": (page - 1) * 4096}.get(place)
    at = sound.index(b'CREATE TABLE "events_event"') + 7 if place == "a statement" else at
    damaged = sound[: len(sound) // 2] if at is None else sound[:at] + b"\xff" * 64 + sound[at + 64 :]
    file.write_bytes(damaged)
    with new_installation(settings, tmp_path):
        backup = store_backup()
        told = refusal()
        with archive.read_backup(backup) as unpacked:
            carry_over(unpacked)  # the step of a restore that reads the present data
    assert all(part in told for part in (f"{file} is damaged", "`torikumi restore`", str(backup)))
    assert file.read_bytes() == damaged


@pytest.mark.parametrize("garbage", [b"\xff\xfe", b"\0\0"])
@pytest.mark.sqlite_only
def test_garbled_text_that_sqlite_does_not_notice_stops_no_restore(open_event, settings, tmp_path, garbage):
    settings.DATA_DIR = tmp_path
    open_event(["Heron"]).run(announce, "Doors open at six")
    archive.write_backup(file := tmp_path / "sound.backup")
    (data := tmp_path / "data").mkdir()
    rows.take_snapshot(data / "torikumi.sqlite3")
    with closing(sqlite3.connect(data / "torikumi.sqlite3")) as database, database:
        database.execute("PRAGMA ignore_check_constraints=ON")
        assert database.execute("UPDATE events_logtext SET after = CAST(? AS TEXT)", [garbage]).rowcount
    with new_installation(settings, data), archive.read_backup(file) as backup:
        was = rows_in(backup.database)
        carry_over(backup)
        assert rows_in(backup.database) == was


def test_a_read_only_folder_is_named(refusal, settings, monkeypatch):
    def refuse(**_):  # the tests may run as root, whom no permission stops
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(data_checks.tempfile, "TemporaryFile", refuse)
    assert f"{settings.DATA_DIR} is read-only" in refusal()


@pytest.mark.sqlite_only
def test_a_read_only_database_is_named(refusal, monkeypatch):
    monkeypatch.setattr(data_checks.os, "access", lambda *_: False)
    assert f"{connection.settings_dict['NAME']} is read-only" in refusal()


@pytest.mark.sqlite_only
def test_a_database_that_sqlite_cannot_open_where_it_lies_is_still_backed_up(
    desk, settings, tmp_path, monkeypatch
):
    (data := tmp_path / "data").mkdir()
    rows.take_snapshot(data / "torikumi.sqlite3")
    connect = type(connection.copy()).get_new_connection

    def connect_elsewhere(wrapper, parameters):
        if Path(parameters["database"]).parent == data:
            raise sqlite3.OperationalError("unable to open database file")
        return connect(wrapper, parameters)

    with new_installation(settings, data), monkeypatch.context() as read_only:
        read_only.setattr(type(connection.copy()), "get_new_connection", connect_elsewhere)
        read_only.setattr(data_checks.os, "access", lambda *_: False)
        read_only.setattr(startup, "load_django", lambda _: None)
        backups.backup(tmp_path / "shop.zip")
    with archive.read_backup(tmp_path / "shop.zip") as made, closing(sqlite3.connect(made.database)) as found:
        assert found.execute("SELECT count(*) FROM players_entry").fetchone() == (4,)
