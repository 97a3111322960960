"""Starts the real commands on loopback, and stops them again."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

TORIKUMI = str(Path(sys.executable).parent / "torikumi")
_START_SECONDS = 120


class Server(NamedTuple):
    port: int
    process_id: int

    @property
    def resident_kb(self) -> int:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.process_id)]))


@contextmanager
def serving(*command: str) -> Iterator[Server]:
    """Torikumi, or another command whose last argument is to be the port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen(
        [*(command or (TORIKUMI, "serve", "--port")), str(port)], stdout=subprocess.DEVNULL
    )
    try:
        _wait_until(lambda: _answers(port), process)
        yield Server(port, process.pid)
    finally:
        process.kill()
        process.wait()


@contextmanager
def working() -> Iterator[None]:
    """One Celery worker with its defaults, where there is a broker."""
    if not os.environ.get("REDIS_URL"):
        yield
        return
    with TemporaryDirectory() as folder, (log := Path(folder) / "log").open("w") as output:
        process = subprocess.Popen([TORIKUMI, "worker"], stdout=output, stderr=output)
        try:
            _wait_until(lambda: "ready." in log.read_text(), process)
            yield
        finally:
            process.terminate()  # not kill: it has children to stop
            process.wait()
        if "Traceback" in (written := log.read_text()):
            raise RuntimeError(f"The worker failed:\n{written[written.index('Traceback') :][:4000]}")


def _answers(port: int) -> bool:
    try:
        with closing(HTTPConnection("127.0.0.1", port, timeout=_START_SECONDS)) as link:
            link.request("GET", "/healthz")
            return link.getresponse().status == 200
    except ConnectionError:
        return False


def _wait_until(is_ready: Callable[[], bool], process: "subprocess.Popen[bytes]") -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"This did not start: {process.args!r}")
        time.sleep(0.05)
