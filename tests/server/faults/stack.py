"""A private installation on loopback, whose every part can be killed and started again."""

import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import psycopg

from scripts import services
from tests.support.processes import TORIKUMI, wait_until

_OWN_SETTINGS = ("DATABASE_", "REDIS_", "EMAIL_", "TORIKUMI_", "DJANGO_")
_MAKE_OWNER = """
from config.cli.startup import load_django
load_django(None)
from apps.accounts.models import User
from apps.events.callers import SYSTEM, Caller
from apps.installation.organizations import create_owner, home_organization, issue_token
user = User(email="owner@example.org", name="Owner")
user.set_unusable_password()
create_owner(SYSTEM, home_organization(), user, "Shop")
print(issue_token(Caller(user), user, "Faults")[1])
"""


class Command:
    """In a process group of its own, so that a worker dies with its children."""

    def __init__(self, arguments, ready, log, variables):
        self._command, self._ready = [TORIKUMI, *map(str, arguments)], ready
        self._log, self._variables, self._process = log, variables, None

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def start(self):
        with self._log.open("a") as log:
            earlier = self.output.count(self._ready)
            self._process = subprocess.Popen(
                self._command, stdout=log, stderr=log, env=self._variables, start_new_session=True
            )
        wait_until(lambda: self.output.count(self._ready) > earlier or self._process.poll() is not None, 180)
        assert self._process.poll() is None, self.output

    def freeze(self):
        os.killpg(self._process.pid, signal.SIGSTOP)

    def thaw(self):
        os.killpg(self._process.pid, signal.SIGCONT)

    def kill(self):
        if process := self._process:
            with suppress(ProcessLookupError):
                process.kill() if os.name == "nt" else os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._process = None


class Stack(ExitStack):
    """`parts` holds the web process, and on a server the worker, Redis and Postgres."""

    def __init__(self, is_server):
        super().__init__()
        self.is_server, self.port, self.parts = is_server, services.free_port(), {}

    def start(self):
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="torikumi-faults-")))
        # Never the user's own data, database, broker or mail server.
        variables = {name: value for name, value in os.environ.items() if not name.startswith(_OWN_SETTINGS)}
        variables |= {"TORIKUMI_DATA_DIR": str(self.folder), "PYTHONUTF8": "1"}
        commands = {"web": (["serve", "--port", self.port], "Ctrl+C")}
        if self.is_server:
            for name, variable, kind, program in (
                ("postgres", "DATABASE_URL", services.Postgres, services.find_postgres()),
                ("redis", "REDIS_URL", services.Redis, services.find_redis()),
            ):
                self.parts[name] = self.enter_context(services.started(kind, program))
                variables[variable] = self.parts[name].url
            commands["worker"] = (["worker"], "ready.")
        for name, (arguments, ready) in commands.items():
            self.parts[name] = Command(arguments, ready, self.folder / f"{name}.log", variables)
            self.callback(self.parts[name].kill)
            self.parts[name].start()
        self.token = subprocess.check_output(
            [sys.executable, "-c", _MAKE_OWNER], env=variables, text=True
        ).strip()

    def connect(self):
        if self.is_server:
            return closing(psycopg.connect(self.parts["postgres"].url, autocommit=True))
        return closing(sqlite3.connect(self.folder / "torikumi.sqlite3", timeout=20, isolation_level=None))

    def rows(self, query):
        with self.connect() as database:
            return database.execute(query).fetchall()

    @contextmanager
    def round_held_half_written(self):
        """Gives a function that waits until a new round's matches are written, and its seats are not."""
        if self.is_server:
            waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'pairings_seat'::regclass"
            with self.connect() as obstacle:
                obstacle.execute("BEGIN; LOCK TABLE pairings_seat IN SHARE MODE")
                yield lambda: wait_until(lambda: self.rows(waiting), 60)
            return
        # SQLite has no such lock, so a trigger counts without end.
        endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
        self.rows(f"CREATE TRIGGER obstacle BEFORE INSERT ON pairings_seat BEGIN {endless}; END")
        yield lambda: wait_until(self._is_stuck_in_a_job, 60)
        self.rows("DROP TRIGGER obstacle")

    def _is_stuck_in_a_job(self):
        with self.connect() as database:
            if not database.execute("SELECT 1 FROM pairings_pairingjob WHERE status = 'running'").fetchall():
                return False
            try:
                database.executescript("PRAGMA busy_timeout = 1500; BEGIN IMMEDIATE; ROLLBACK")
            except sqlite3.OperationalError:
                return True
        return False
