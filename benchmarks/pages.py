"""The console and the judges' grid in a real browser: a hall of 2,048 tables against a shop's 8."""

import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module

from apps.rules.simulator import Chances, simulate
from benchmarks.chromium import Tab, browsing
from benchmarks.figure import Figure, in_ms
from benchmarks.processes import serving, working
from benchmarks.run_context import Setting

TABLES = 2048
SHOP_TABLES = 8
RUNS = 7  # after one that fills the caches; each takes one of the shop's tables
_PLAYED = 2  # rounds
_MOST_GROWTH = 4  # for 256 times the tables
_KEYS = ("console_open_growth", "console_entry_growth", "grid_open_growth", "grid_sheet_growth")


def page_growth(setting: Setting) -> Iterator[Figure]:
    services = import_module("scripts.services")  # mypy knows it as a script, under another name
    if not (chromium := services.find_chromium()):
        for key in _KEYS:
            yield Figure(key, None, "needs Chromium or Chrome: install one", at_most=_MOST_GROWTH)
        return
    setting.load_django()
    from benchmarks.events import Championship, organizer, update_statistics

    large = setting.size(TABLES)
    events = {
        tables: Championship(
            simulate(2 * tables, _PLAYED, 1, planned_rounds=_PLAYED + 2, chances=Chances(drop=0))
        ).start()
        for tables in (SHOP_TABLES, large)
    }
    update_statistics()
    seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
    entered: dict[int, list[int]] = defaultdict(list)
    with working(), serving() as server, browsing(chromium, setting.folder / "chromium") as tab:
        site = f"http://127.0.0.1:{server.port}"
        tab.send("Network.setCookie", name="sessionid", value=organizer().session, url=site)
        for run in range(RUNS + 1):
            for tables, event in events.items():  # in turn, so that noise falls on both
                table = tables - run * tables // (RUNS + 1)  # from all over the hall
                times, match_id = _visit(tab, f"{site}/e/{event.slug}/", table)
                entered[tables].append(match_id)
                for key, taken in zip(_KEYS, times, strict=True):
                    seconds[key, tables] += [taken] if run else []
    for tables, event in events.items():
        event.require_won_by_a(entered[tables])
    for key in _KEYS:
        hall, shop = seconds[key, large], seconds[key, SHOP_TABLES]
        detail = f"{in_ms(hall)} at {large} tables, {in_ms(shop)} at {SHOP_TABLES}; median of {RUNS}"
        yield Figure(key, statistics.median(hall) / statistics.median(shop), detail, at_most=_MOST_GROWTH)


def _visit(tab: Tab, event: str, table: int) -> tuple[list[float], int]:
    """The seconds for each of the keys, and the match that was entered."""
    console = tab.open(f"{event}console/", "document.querySelector('#tables [data-key]')")
    row = f"document.querySelector('#tables [data-table=\"{table}\"]')"
    started = time.perf_counter()
    tab.type(f"{table}a")
    tab.until(f"{row}?.querySelector('[data-key=A][aria-pressed=true]')")
    entry = time.perf_counter() - started
    match_id = int(tab.evaluate(f"{row}.id").removeprefix("match-"))

    grid = tab.open(f"{event}console/floor/?show=all", "document.querySelector('.tile')")
    started = time.perf_counter()
    tab.evaluate("document.querySelector('.tile').click()")
    tab.until("document.querySelector('#sheet[open] .sheet-parts')")
    return [console, entry, grid, time.perf_counter() - started], match_id
