"""A round's way to 5,000 phones, against a bare broadcast to as many, and what each phone costs in memory."""

import socket
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING

from benchmarks import bare_server
from benchmarks.figure import Figure, in_ms, median_ratio
from benchmarks.phones import PAIRED, Phones
from benchmarks.processes import serving, working
from benchmarks.run_context import Setting, before_round_nine

if TYPE_CHECKING:
    from benchmarks.events import Championship

PHONES = 5000
PLAYERS = 5250  # so that as many as there are phones are left after the drops
RUNS = 7
_SETTLE_SECONDS = 0.5


def live_delivery(setting: Setting) -> Iterator[Figure]:
    setting.load_django()
    from benchmarks.events import Championship, update_statistics

    count, event = setting.size(PHONES), Championship(before_round_nine(setting.size(PLAYERS)))
    update_statistics()
    with ExitStack() as running:
        running.enter_context(working())
        server = running.enter_context(serving())
        bare_port = running.enter_context(serving(sys.executable, "-m", "benchmarks.bare_server")).port
        idle = server.resident_kb
        phones = running.enter_context(closing(Phones(server.port, event.stream_paths(count))))
        bare_phones = running.enter_context(closing(Phones(bare_port, ["/"] * count)))
        ours, theirs, size = [], [], 0
        for _run in range(RUNS):
            seconds, size = _deliver(event, phones)
            ours.append(seconds)
            event.finish_standings()
            theirs.append(_broadcast(bare_port, bare_phones, size))
            event.withdraw()
            phones.receive(b"phase-between_rounds")
        grown = server.resident_kb - idle

    yield Figure(
        key="delivery_vs_bare",
        value=median_ratio(ours, theirs),
        at_most=3,
        detail=f"{in_ms(ours)} ours, {in_ms(theirs)} bare; "
        f"{count} phones, {size} bytes each, median of {RUNS}; {setting.stack}",
    )
    yield Figure(
        key="kb_per_phone",
        value=grown / count,
        at_most=30,
        detail=f"{idle // 1024} MB idle, {(idle + grown) // 1024} MB with the event and {count} streams",
    )


def _deliver(event: "Championship", phones: Phones) -> tuple[float, int]:
    """Publishes a draw. Gives the seconds from its commit, and a message's size."""
    event.draft()
    time.sleep(_SETTLE_SECONDS)
    committed_at = event.publish()
    messages = phones.receive(*PAIRED)
    seconds = time.perf_counter() - committed_at
    event.require_own_cards(messages)
    return seconds, round(statistics.mean(map(len, messages)))


def _broadcast(port: int, phones: Phones, size: int) -> float:
    time.sleep(_SETTLE_SECONDS)
    started = time.perf_counter()
    with socket.create_connection(("127.0.0.1", port)) as link:
        link.sendall(f"GET /send/{size} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        phones.receive(bare_server.MARK)
    return time.perf_counter() - started
