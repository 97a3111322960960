"""Runs every benchmark. Exit status 1 where a target is missed, or a part fails."""

import argparse
import gc
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator

from benchmarks.commands import command_growth
from benchmarks.crowds import burst_of_reports, shops_at_once
from benchmarks.figure import Figure
from benchmarks.formats import format_growth
from benchmarks.inserts import inserts_vs_bulk_create
from benchmarks.live import live_delivery
from benchmarks.npm import against_npm
from benchmarks.pages import page_growth
from benchmarks.pairing import pairing_vs_dense
from benchmarks.re_pair import re_pair_vs_dense
from benchmarks.results import console_under_load, result_growth
from benchmarks.run_context import Setting
from benchmarks.sides import sides_vs_dense
from benchmarks.turnaround import laptop_turnaround, turnaround_vs_npm
from config.cli.output import note, print_json, print_table

BENCHMARKS: dict[str, Callable[[Setting], Iterator[Figure]]] = {
    "pairing": lambda _: pairing_vs_dense(),
    "mending": lambda _: re_pair_vs_dense(),
    "sides": lambda _: sides_vs_dense(),
    "formats": lambda _: format_growth(),
    "npm": against_npm,
    "turnaround": turnaround_vs_npm,
    "live": live_delivery,
    "results": result_growth,
    "load": console_under_load,
    "pages": page_growth,
    "laptop": laptop_turnaround,
    "shops": shops_at_once,
    "burst": burst_of_reports,
    "commands": command_growth,
    "inserts": inserts_vs_bulk_create,
}

# What a program may count on finding, even when the part fails.
KEYS = {
    "pairing": ["pairing_vs_dense"],
    "npm": ["pairing_vs_npm", "standings_vs_npm"],
    "turnaround": ["turnaround_vs_npm"],
    "live": ["delivery_vs_bare", "kb_per_phone"],
    "results": ["result_growth"],
    "load": ["console_under_load"],
}


def measure(name: str, setting: Setting) -> list[Figure]:
    """A part that fails is a miss, and the others still run."""
    started = time.monotonic()
    try:
        figures = list(BENCHMARKS[name](setting))
    except Exception as error:
        traceback.print_exc()
        figures = [Figure(key, None, f"failed: {error}"[:200]) for key in KEYS.get(name, [name])]
    gc.collect()
    note(f"{name} took {time.monotonic() - started:.0f} s")
    return figures


def row_of(figure: Figure) -> list[str]:
    verdict = "MISSED" if not figure.holds else "holds" if figure.target else ""
    value = "-" if figure.value is None else f"{figure.value:.2f}"
    return [figure.key, value, figure.target, verdict, figure.detail]


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench.py", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")
    parser.add_argument(
        "--only", choices=list(BENCHMARKS), action="append", help="run just this; may be repeated"
    )
    parser.add_argument(
        "--small", action="store_true", help="try the harness on a sixteenth of the players and phones"
    )
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the servers are stopped
    with Setting(is_small=options.small) as setting:
        note(f"Running on {setting.stack}.")
        names = dict.fromkeys(options.only or BENCHMARKS)
        figures = [figure for name in names for figure in measure(name, setting)]
    if options.json:
        print_json({figure.key: figure.value for figure in figures})
    else:
        print_table(["Figure", "Value", "Target", "", "Measured"], list(map(row_of, figures)), right={1})
    if options.small:
        note("These are small sizes, for which the targets were not set.")
    missed = [figure for figure in figures if not figure.holds]
    for key, value, target, _, detail in map(row_of, missed):
        note(f"MISSED {key}: {value}, against {target or 'no error'} ({detail})")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
