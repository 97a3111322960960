"""Runs every benchmark. Exit status 1 where a target is missed."""

import argparse
import sys

from benchmarks.formats import format_growth
from benchmarks.live import live_delivery
from benchmarks.mending import repair_vs_dense
from benchmarks.pairing import pairing_vs_dense
from benchmarks.sides import sides_vs_dense
from config.cli.output import print_json, print_table

BENCHMARKS = {
    "pairing": pairing_vs_dense,
    "mending": repair_vs_dense,
    "sides": sides_vs_dense,
    "formats": format_growth,
    "live": live_delivery,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="scripts/bench.py", description=__doc__)
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of a table")
    parser.add_argument(
        "--only", choices=list(BENCHMARKS), action="append", help="run just this; may be repeated"
    )
    options = parser.parse_args()
    figures = [figure for name in options.only or BENCHMARKS for figure in BENCHMARKS[name]()]
    if options.json:
        print_json({figure.key: figure.value for figure in figures})
    else:
        rows = [
            [f.key, f"{f.value:.2f}", f.target, "holds" if f.holds else "MISSED", f.detail] for f in figures
        ]
        print_table(["Figure", "Ratio", "Target", "", "Measured"], rows, right={1})
    sys.exit(0 if all(figure.holds for figure in figures) else 1)
