"""Many people at once. An error, a lost result or a wrong card ends the benchmark."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Barrier
from typing import TypeVar

from apps.rules.simulator import simulate
from benchmarks.client import Desk, call
from benchmarks.figure import Figure, timed
from benchmarks.phones import PAIRED, Phones
from benchmarks.processes import serving, working
from benchmarks.run_context import ROUND, Setting, before_round_nine

SHOPS, SHOP_PLAYERS = 200, 9
BURST_PLAYERS = 512

T = TypeVar("T")


def shops_at_once(setting: Setting) -> Iterator[Figure]:
    """Every shop starts its round in the same instant, and then all of them enter a result."""
    setting.load_django()
    from benchmarks.events import Championship, organizer

    empty = simulate(SHOP_PLAYERS, 0, 1, planned_rounds=4)
    shops = [Championship(empty) for _ in range(setting.size(SHOPS))]
    paths = [path for shop in shops for path in shop.stream_paths(SHOP_PLAYERS)]
    with working(), serving() as server, closing(Phones(server.port, paths)) as phones:
        desks = [Desk(server.port, organizer(), shop.slug) for shop in shops]
        started = time.perf_counter()
        _together([partial(desk.turn_round, 1) for desk in desks])
        messages = phones.receive(*PAIRED)
        turning = time.perf_counter() - started
        for index, shop in enumerate(shops):
            shop.require_own_cards(messages[index * SHOP_PLAYERS : (index + 1) * SHOP_PLAYERS])
        firsts = [next(iter(shop.open_tables().items())) for shop in shops]
        seated = {entry for _, entries in firsts for entry in entries}
        owners = [entry for shop in shops for entry in shop.owners(SHOP_PLAYERS)]
        started = time.perf_counter()
        _together([partial(desk.put, pk) for desk, (pk, _) in zip(desks, firsts, strict=True)])
        phones.receive(b"event: card", among=[i for i, entry in enumerate(owners) if entry in seated])
        entering = time.perf_counter() - started
    for shop, (match_id, _) in zip(shops, firsts, strict=True):
        shop.require_won_by_a([match_id])
    yield Figure(
        "shops_turnaround_seconds",
        turning,
        f"{len(shops)} events start a round together, until all {len(paths)} phones have it; "
        f"then a result from each in {entering:.1f} s; no error, nothing lost",
    )


def burst_of_reports(setting: Setting) -> Iterator[Figure]:
    """Both players of every table report in the same instant, with their pages open."""
    setting.load_django()
    from benchmarks.events import Championship

    event = Championship(before_round_nine(setting.size(BURST_PLAYERS))).start()
    tables, tokens = event.open_tables(), event.tokens()
    with working(), serving() as server, closing(Phones(server.port, event.stream_paths(len(tokens)))):
        reports = [
            partial(call, server.port, "PUT", f"play/{tokens[entry]}/matches/{pk}/report/", {"result": own})
            for pk, entries in tables.items()
            for entry, own in zip(entries, ("win", "loss"), strict=True)
        ]
        _, seconds = timed(partial(_together, reports))
    event.require_won_by_a(list(tables))
    yield Figure(
        "burst_seconds",
        seconds,
        f"{len(reports)} reports from {len(tables)} tables in round {ROUND}; no error, nothing lost",
    )


def _together(calls: Sequence[Callable[[], T]]) -> list[T]:
    barrier = Barrier(len(calls))

    def at_the_signal(work: Callable[[], T]) -> T:
        barrier.wait()
        return work()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(at_the_signal, calls))
