"""Entering a result: late in a large event against early in a small one, and with the hall's phones open."""

import statistics
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from typing import TYPE_CHECKING

from apps.rules.simulator import simulate
from benchmarks.client import Desk
from benchmarks.figure import Figure, in_ms, median_ratio, slow_end
from benchmarks.phones import Phones
from benchmarks.processes import serving, working
from benchmarks.run_context import ROUND, Setting, before_round_nine

if TYPE_CHECKING:
    from benchmarks.events import Championship

FEW_PLAYERS, MANY_PLAYERS = 16, 4096
PHONES = 5000
GROWTH_RUNS, SMALL_EVENTS_A_RUN = 5, 2
LOAD_RUNS, RESULTS_A_LOAD_RUN = 3, 40
WAYS: dict[str, Callable[[Desk, int], float]] = {"page": Desk.tap, "api": Desk.put}


def result_growth(setting: Setting) -> Iterator[Figure]:
    large, ratios, details = _large_event(setting), {}, []
    from benchmarks.events import Championship, organizer

    with working(), serving() as server:

        def small_batch(way: str) -> list[float]:
            empty = simulate(FEW_PLAYERS, 0, 1, planned_rounds=4)
            events = [Championship(empty).start() for _ in range(SMALL_EVENTS_A_RUN)]
            # Not a round's last result, which is followed by other work at any size.
            desks = [(Desk(server.port, organizer(), event.slug), event) for event in events]
            return [t for desk, event in desks for t in _enter(desk, event, way, FEW_PLAYERS // 2 - 1)]

        desk = Desk(server.port, organizer(), large.slug)
        for way in WAYS:
            small_batch(way)  # the server loads its code and opens its connections
            few, many = [], []
            for _run in range(GROWTH_RUNS):
                few.append(statistics.median(batch := small_batch(way)))
                many.append(statistics.median(_enter(desk, large, way, setting.size(len(batch)))))
                large.finish_standings()
            ratios[way] = median_ratio(many, few)
            details.append(f"{way} {ratios[way]:.2f}: {in_ms(many)} against {in_ms(few)}")
    about = f"{setting.size(MANY_PLAYERS)} players in round {ROUND} against {FEW_PLAYERS} in round 1"
    yield Figure("result_growth", max(ratios.values()), "; ".join([*details, about]), at_most=1.3)


def console_under_load(setting: Setting) -> Iterator[Figure]:
    event, phone_count = _large_event(setting), setting.size(PHONES)
    from benchmarks.events import organizer

    count, owners = max(4, setting.size(RESULTS_A_LOAD_RUN)), event.owners(phone_count)
    alone: dict[str, list[float]] = {way: [] for way in WAYS}
    watched: dict[str, list[float]] = {way: [] for way in WAYS}
    with working():
        for _run in range(LOAD_RUNS):
            with serving() as server:  # anew, since a server keeps following an event after its phones leave
                desk = Desk(server.port, organizer(), event.slug)
                for way in WAYS:
                    _enter(desk, event, way, count // 4)  # it loads its code and opens its connections
                    alone[way].append(slow_end(_enter(desk, event, way, count)))
                with closing(Phones(server.port, event.stream_paths(phone_count))) as phones:
                    before = event.open_tables()
                    for way in WAYS:
                        watched[way].append(slow_end(_enter(desk, event, way, count)))
                    done = {entry for pk in before.keys() - event.open_tables() for entry in before[pk]}
                    phones.receive(b"event: card", among=[i for i, e in enumerate(owners) if e in done])
    ratios = {way: median_ratio(watched[way], alone[way]) for way in WAYS}
    details = [f"{way} {ratios[way]:.2f}: {in_ms(watched[way])} against {in_ms(alone[way])}" for way in WAYS]
    about = f"95th percentile with {phone_count} phones against none, median of {LOAD_RUNS}"
    yield Figure("console_under_load", max(ratios.values()), "; ".join([*details, about]), at_most=2)


@cache
def _large_event(setting: Setting) -> "Championship":
    setting.load_django()
    from benchmarks.events import Championship, update_statistics

    event = Championship(before_round_nine(setting.size(MANY_PLAYERS)))
    update_statistics()
    return event.start()


def _enter(desk: Desk, event: "Championship", way: str, count: int) -> list[float]:
    """One after the other, at the first tables that are open."""
    matches = list(event.open_tables())[:count]
    if way == "page":
        desk.open_console()
    seconds = [WAYS[way](desk, match_id) for match_id in matches]
    event.require_won_by_a(matches)
    return seconds
