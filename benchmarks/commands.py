"""How `torikumi pair`, checker included, and `torikumi standings` grow with ten times the players."""

import json
import statistics
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from apps.rules.results_file import results_to_json
from benchmarks.figure import Figure, in_ms, median_ratio
from benchmarks.processes import TORIKUMI
from benchmarks.run_context import Setting, before_round_nine

SIZES = 6500, 65_000
RUNS = 3

# A child's peak memory starts from its parent's, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def command_growth(setting: Setting) -> Iterator[Figure]:
    few, many = map(setting.size, SIZES)
    files = [_file(setting.folder, players) for players in (few, many)]
    for command in ("pair", "standings"):
        runs = [(*_cost(command, files[0]), *_cost(command, files[1])) for _ in range(RUNS)]
        small_cpu, small_mb, large_cpu, large_mb = zip(*runs, strict=True)
        yield Figure(
            f"{command}_cpu_growth",
            median_ratio(large_cpu, small_cpu),
            f"{in_ms(small_cpu)} at {few} players, {in_ms(large_cpu)} at {many}",
            at_most=25,
        )
        yield Figure(
            f"{command}_memory_growth",
            median_ratio(large_mb, small_mb),
            f"{statistics.median(small_mb):.0f} MB at {few} players, "
            f"{statistics.median(large_mb):.0f} MB at {many}",
            at_most=12,
        )


def _file(folder: Path, players: int) -> Path:
    path = folder / f"{players}.json"
    path.write_text(json.dumps(results_to_json(replace(before_round_nine(players), as_paired=[]))))
    return path


def _cost(command: str, file: Path) -> tuple[float, float]:
    """Seconds of CPU time, and the peak of memory in MB."""
    seconds, mb = subprocess.check_output(
        [sys.executable, "-c", _MEASURE, TORIKUMI, command, str(file), "--json"]
    ).split()
    return float(seconds), float(mb)
