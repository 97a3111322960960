"""From the request that closes a round until every phone has its new table."""

import multiprocessing
import os
import signal
import statistics
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.client import Desk
from benchmarks.figure import Figure, in_ms
from benchmarks.npm import npm_pairing_seconds
from benchmarks.peers import NoPeers
from benchmarks.phones import PAIRED, Phones
from benchmarks.processes import serving, working
from benchmarks.run_context import Setting, before_round_nine

PLAYERS = 8192
PHONES = 5000
LAPTOP_PLAYERS = 512
RUNS = 5
_SETTLE_SECONDS = 1


def turnaround_vs_npm(setting: Setting) -> Iterator[Figure]:
    players, phones = setting.size(PLAYERS), setting.size(PHONES)
    ours = _turnarounds(setting, players, phones)
    about = f"{in_ms(ours)} for {players} players and {phones} phones, median of {RUNS}; {setting.stack}"
    try:
        theirs = npm_pairing_seconds(setting)
    except NoPeers as problem:
        yield Figure("turnaround_vs_npm", None, f"{about}. {problem}", at_most=1)
        return
    ratio = statistics.median(ours) / statistics.median(theirs)
    yield Figure("turnaround_vs_npm", ratio, f"{in_ms(theirs)} tournament-pairings; {about}", at_most=1)


def laptop_turnaround(setting: Setting) -> Iterator[Figure]:
    players = setting.size(LAPTOP_PLAYERS)
    with multiprocessing.get_context("spawn").Pool(1) as other:  # a process has one database
        seconds = other.apply(_on_a_laptop, [players])
        other.close()
        other.join()
    detail = f"{players} players and as many phones, median of {RUNS}; SQLite, with no worker"
    yield Figure("laptop_turnaround_seconds", statistics.median(seconds), detail)


def _on_a_laptop(players: int) -> list[float]:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that its server is stopped
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    with Setting() as setting:
        return _turnarounds(setting, players, players)


def _turnarounds(setting: Setting, players: int, phone_count: int) -> list[float]:
    setting.load_django()
    from benchmarks.events import Championship, organizer, update_statistics

    event, seconds = Championship(before_round_nine(players)), []
    update_statistics()
    with (
        working(),
        serving() as server,
        closing(Phones(server.port, event.stream_paths(phone_count))) as phones,
        ThreadPoolExecutor(1) as sender,
    ):
        desk = Desk(server.port, organizer(), event.slug)
        for _run in range(RUNS):
            event.reopen_last_round()
            phones.receive(*PAIRED)
            time.sleep(_SETTLE_SECONDS)
            started = time.perf_counter()
            sent = sender.submit(desk.turn_round, event.number)
            messages = phones.receive(*PAIRED)
            seconds.append(time.perf_counter() - started)
            sent.result()
            event.require_own_cards(messages)
            event.withdraw()
            phones.receive(b"phase-between_rounds")
    return seconds
