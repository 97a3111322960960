"""Starts a private Postgres and Redis on loopback, and stops them again. Standard library only."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

_POSTGRES_FOLDERS = (
    ("/usr/lib/postgresql", "*/bin"),
    ("/usr", "pgsql-*/bin"),
    ("/opt/homebrew/opt", "postgresql*/bin"),
    ("/usr/local/opt", "postgresql*/bin"),
    ("C:/Program Files/PostgreSQL", "*/bin"),
)
_CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_CHROMIUM_PATHS = (
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    "C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe",
)
_HEADLESS_SHELLS = ("chromium-headless-shell", "chrome-headless-shell")
_START_SECONDS = 20

Service = TypeVar("Service", "Postgres", "Redis")


class ServiceError(RuntimeError):
    pass


def find_postgres() -> Path | None:
    """The folder that holds initdb and pg_ctl."""
    folders = [Path(found).resolve().parent] if (found := shutil.which("initdb")) else []
    for parent, pattern in _POSTGRES_FOLDERS:
        folders += sorted(Path(parent).glob(pattern), reverse=True)
    return next((folder for folder in folders if shutil.which("pg_ctl", path=folder)), None)


def find_redis() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


def find_chromium() -> str | None:
    return _find_browser(*_CHROMIUM_NAMES, *_CHROMIUM_PATHS, *_HEADLESS_SHELLS)


def find_test_browser() -> str | None:
    """Chromium's headless shell if there is one: it has no windows to draw, and is much quicker."""
    return _find_browser(*_HEADLESS_SHELLS) or find_chromium()


def _find_browser(*names: str) -> str | None:
    candidates = (os.environ.get("TORIKUMI_CHROMIUM"), *names)
    return next((found for name in candidates if name and (found := shutil.which(name))), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Postgres:
    """It can be stopped and started again, with the same data and address."""

    options = "-c listen_addresses=127.0.0.1 -c unix_socket_directories="

    def __init__(self, programs: Path, folder: Path) -> None:
        self._programs, self._folder, self._port, self._user = (
            programs,
            folder,
            free_port(),
            _unprivileged_user(),
        )
        self.url = f"postgres://torikumi@127.0.0.1:{self._port}/postgres"
        self._is_running = False
        if self._user:
            shutil.chown(folder, self._user)
        self._run(
            "initdb", "--username=torikumi", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )

    def start(self) -> None:
        self._run("pg_ctl", "start", "--wait", "--options", f"-p {self._port} {self.options}")
        self._is_running = True

    def kill(self) -> None:
        """As a crash: no checkpoint is made, and the next start recovers from the log."""
        if self._is_running:
            self._run("pg_ctl", "stop", "--wait", "--mode=immediate")
        self._is_running = False

    def _run(self, name: str, *arguments: str) -> None:
        command = [str(self._programs / name), "--pgdata", str(self._folder / "data"), *arguments]
        # To a file: the server inherits the handle, and a pipe would never close.
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            if subprocess.call(command, user=self._user, cwd=self._folder, stdout=output, stderr=output) != 0:
                output.seek(0)
                raise ServiceError(f"{name} failed: {output.read()}")


class UnsyncedPostgres(Postgres):
    """For tests, which wait for no disk. The fault drill and the benchmarks need real commits."""

    options = (
        f"{Postgres.options} -c fsync=off -c synchronous_commit=off -c full_page_writes=off"
        " -c max_connections=300"  # several workers, each with races or servers of its own
    )


class Redis:
    """It keeps nothing, so a new start finds every queue empty."""

    def __init__(self, program: str, folder: Path) -> None:
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"
        self._command = [
            program,
            "--port",
            str(self._port),
            "--bind",
            "127.0.0.1",
            "--save",
            "",
            "--dir",
            str(folder),
        ]
        self._server: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        self._server = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        _wait_for(self._port, self._server)

    def kill(self) -> None:
        if self._server:
            self._server.kill()
            self._server.wait()


@contextmanager
def started(kind: Callable[[Any, Path], Service], program: Path | str) -> Iterator[Service]:
    with tempfile.TemporaryDirectory(prefix="torikumi-service-") as folder:
        service = kind(program, Path(folder))
        try:
            service.start()
            yield service
        finally:
            service.kill()


@contextmanager
def postgres(programs: Path, kind: type[Postgres] = Postgres) -> Iterator[str]:
    """Gives its DATABASE_URL."""
    with started(kind, programs) as service:
        yield service.url


@contextmanager
def redis(program: str) -> Iterator[str]:
    """Gives its REDIS_URL."""
    with started(Redis, program) as service:
        yield service.url


def _unprivileged_user() -> str | None:
    """Postgres refuses to run as root."""
    if sys.platform == "win32" or os.geteuid() != 0:
        return None
    import pwd

    return "postgres" if any(user.pw_name == "postgres" for user in pwd.getpwall()) else "nobody"


def _wait_for(port: int, server: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + _START_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            return
    raise ServiceError("Redis did not start.")
