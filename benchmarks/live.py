"""A round's way to 5,000 phones, against a bare broadcast to as many, and what each phone costs in memory."""

import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks import bare
from benchmarks.figure import Figure
from benchmarks.phones import Phones
from config.cli import listening, startup

if TYPE_CHECKING:
    from benchmarks.hall import Championship

PHONES = 5000
RUNS = 9
_SETTLE_SECONDS = 1


def live_delivery() -> Iterator[Figure]:
    listening.room_for_streams()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        startup.load_django(Path(folder))
        startup.migrate()
        from benchmarks.hall import Championship

        event = Championship(PHONES)
        torikumi = str(Path(sys.executable).parent / "torikumi")
        port, server = running.enter_context(_serving(torikumi, "serve", "--port"))
        bare_port, _ = running.enter_context(_serving(sys.executable, "-m", "benchmarks.bare"))
        _get(port, "/healthz", wait=True)
        idle = _resident_kb(server)
        phones = running.enter_context(closing(Phones(port, event.stream_paths())))
        bare_phones = running.enter_context(closing(Phones(bare_port, ["/"] * PHONES)))
        ours, theirs, size = [], [], 0
        for _run in range(RUNS):
            seconds, size = _deliver(event, phones)
            ours.append(seconds)
            time.sleep(_SETTLE_SECONDS)
            started = time.perf_counter()
            with closing(_get(bare_port, f"/send/{size}")):
                bare_phones.receive(bare.MARK)
            theirs.append(time.perf_counter() - started)
        grown = _resident_kb(server) - idle

    stack = "Postgres and Redis" if os.environ.get("REDIS_URL") else "SQLite, with no Redis"
    yield Figure(
        key="delivery_vs_bare",
        value=statistics.median(own / peer for own, peer in zip(ours, theirs, strict=True)),
        at_most=3,
        detail=f"{statistics.median(ours) * 1000:.0f} ms ours, "
        f"{statistics.median(theirs) * 1000:.0f} ms bare; "
        f"{PHONES} phones, {size} bytes each, median of {RUNS}; {stack}",
    )
    yield Figure(
        key="kb_per_phone",
        value=grown / PHONES,
        at_most=30,
        detail=f"{idle // 1024} MB idle, {(idle + grown) // 1024} MB with the event and {PHONES} streams",
    )


def _deliver(event: "Championship", phones: Phones) -> tuple[float, int]:
    """Publishes a draw, and takes it back. Gives the seconds from its commit, and a message's size."""
    event.draft()
    time.sleep(_SETTLE_SECONDS)
    committed_at = event.publish()
    messages = phones.receive(b"phase-table")
    seconds = time.perf_counter() - committed_at
    for message, (table, opponent) in zip(messages, event.seats(), strict=True):
        card = message.decode()
        if not re.search(rf'"now-table">{table}</p>.*?<bdi>{re.escape(escape(opponent))}</bdi>', card):
            raise RuntimeError(f"A phone at table {table} got another's card.")
    event.withdraw()
    phones.receive(b"phase-between_rounds")
    return seconds, round(statistics.mean(map(len, messages)))


@contextmanager
def _serving(*command: str) -> Iterator[tuple[int, int]]:
    """Gives the port, which is the command's last argument, and the process's id."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = subprocess.Popen([*command, str(port)], stdout=subprocess.DEVNULL)
    try:
        while True:
            try:
                socket.create_connection(("127.0.0.1", port)).close()
                break
            except ConnectionRefusedError:
                if process.poll() is not None:
                    raise
                time.sleep(0.05)
        yield port, process.pid
    finally:
        process.kill()
        process.wait()


def _get(port: int, path: str, *, wait: bool = False) -> socket.socket:
    link = socket.create_connection(("127.0.0.1", port))
    link.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
    if wait:
        with link:
            link.recv(4096)
    return link


def _resident_kb(process_id: int) -> int:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process_id)]))
