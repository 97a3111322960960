"""Starts a private Postgres and Redis on loopback, and stops them again. Standard library only."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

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
_START_SECONDS = 20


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
    candidates = (os.environ.get("TORIKUMI_CHROMIUM"), *_CHROMIUM_NAMES, *_CHROMIUM_PATHS)
    return next((found for name in candidates if name and (found := shutil.which(name))), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def postgres(programs: Path) -> Iterator[str]:
    """Gives its DATABASE_URL."""
    port, user = free_port(), _unprivileged_user()
    with tempfile.TemporaryDirectory(prefix="torikumi-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(name: str, *arguments: str) -> None:
            command = [str(programs / name), "--pgdata", str(Path(folder) / "data"), *arguments]
            # To a file: the server inherits the handle, and a pipe would never close.
            with tempfile.TemporaryFile("w+", errors="replace") as output:
                status = subprocess.call(command, user=user, cwd=folder, stdout=output, stderr=output)
                if status != 0:
                    output.seek(0)
                    raise ServiceError(f"{name} failed: {output.read()}")

        run("initdb", "--username=torikumi", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        run("pg_ctl", "start", "--wait", "--options", options)
        try:
            yield f"postgres://torikumi@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")


@contextmanager
def redis(program: str) -> Iterator[str]:
    """Gives its REDIS_URL."""
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="torikumi-redis-") as folder:
        command = [program, "--port", str(port), "--bind", "127.0.0.1", "--save", "", "--dir", folder]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        try:
            _wait_for(port, server)
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.terminate()
            server.wait()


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
