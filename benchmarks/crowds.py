"""Many people at once. An error, a lost result or a wrong card ends the benchmark."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Barrier
from typing import TypeVar

from apps.rules.simulator import simulate
from benchmarks.client import Desk, call
from benchmarks.figure import Figure, in_ms, slow_end
from benchmarks.phones import PAIRED, Phones
from benchmarks.processes import serving, working
from benchmarks.setting import ROUND, Setting, before_round_nine

SHOPS, SHOP_PLAYERS = 200, 9
BURST_PLAYERS = 512
RUNS = 3

T = TypeVar("T")


def shops_at_once(setting: Setting) -> Iterator[Figure]:
    """In each run every shop turns its round in the same instant, and then enters its results."""
    setting.load_django()
    from benchmarks.hall import Championship, organizer

    empty = simulate(SHOP_PLAYERS, 0, 1, planned_rounds=RUNS + 1)
    shops = [Championship(empty) for _ in range(setting.size(SHOPS))]
    paths = [path for shop in shops for path in shop.stream_paths(SHOP_PLAYERS)]
    turns, entering, each = [], [], []
    with working(), serving() as server, closing(Phones(server.port, paths)) as phones:
        desks = [Desk(server.port, organizer(), shop.slug) for shop in shops]
        for number in range(1, RUNS + 1):
            started = time.perf_counter()
            _together([partial(desk.turn_round, number) for desk in desks])
            messages = phones.receive(*PAIRED)
            turns.append(time.perf_counter() - started)
            for index, shop in enumerate(shops):
                shop.number = number
                shop.require_own_cards(messages[index * SHOP_PLAYERS : (index + 1) * SHOP_PLAYERS])
            tables = [list(shop.open_tables()) for shop in shops]
            started = time.perf_counter()
            batches = _together([partial(_put_all, *own) for own in zip(desks, tables, strict=True)])
            entering.append(time.perf_counter() - started)
            each.append(slow_end([seconds for batch in batches for seconds in batch]))
            phones.receive(b"event: card", among=[i for i, card in enumerate(messages) if PAIRED[0] in card])
            for shop, matches in zip(shops, tables, strict=True):
                shop.require_won_by_a(matches)
    yield Figure(
        "shops_turnaround_seconds",
        statistics.median(turns),
        f"{len(shops)} events turn a round together, until all {len(paths)} phones have it; "
        f"then {sum(map(len, tables))} results in {in_ms(entering)}, 95% within {in_ms(each)}; "
        f"median of {RUNS} rounds; no error, nothing lost",
    )


def burst_of_reports(setting: Setting) -> Iterator[Figure]:
    """Both players of every table report in the same instant, with their pages open."""
    setting.load_django()
    from benchmarks.hall import Championship

    players, seconds = setting.size(BURST_PLAYERS), []
    with working(), serving() as server:
        for seed in range(RUNS):
            event = Championship(before_round_nine(players, seed)).start()
            tables, tokens = event.open_tables(), event.tokens()
            reports = [
                partial(
                    call, server.port, "PUT", f"play/{tokens[entry]}/matches/{pk}/report/", {"result": own}
                )
                for pk, entries in tables.items()
                for entry, own in zip(entries, ("win", "loss"), strict=True)
            ]
            with closing(Phones(server.port, event.stream_paths(len(tokens)))):
                started = time.perf_counter()
                _together(reports)
                seconds.append(time.perf_counter() - started)
            event.require_won_by_a(list(tables))
    yield Figure(
        "burst_seconds",
        statistics.median(seconds),
        f"{len(reports)} reports from {len(tables)} tables in round {ROUND}, median of {RUNS}; "
        "no error, nothing lost",
    )


def _put_all(desk: Desk, matches: list[int]) -> list[float]:
    return [desk.put(match_id) for match_id in matches]


def _together(calls: Sequence[Callable[[], T]]) -> list[T]:
    barrier = Barrier(len(calls))

    def at_the_signal(work: Callable[[], T]) -> T:
        barrier.wait()
        return work()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(at_the_signal, calls))
