"""What the parts of one run share."""

import os
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from apps.rules.results_file import ResultsFile
from apps.rules.simulator import Chances, simulate
from benchmarks.peers import Peers
from config.cli import startup, web_server

ROUND = 9
CHANCES = Chances(draw=0.05, drop=0.005)
_SMALLER = 16


def before_round_nine(players: int, seed: int = 1) -> ResultsFile:
    return simulate(players, ROUND - 1, seed, planned_rounds=ROUND + 4, chances=CHANCES)


class Setting(ExitStack):
    def __init__(self, *, is_small: bool = False) -> None:
        super().__init__()
        self.is_small = is_small
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="torikumi-bench-")))
        self._has_database = False

    def size(self, full: int) -> int:
        return full // _SMALLER if self.is_small else full

    @cached_property
    def peers(self) -> Peers:
        return Peers(self.folder / "npm")

    @property
    def stack(self) -> str:
        return "Postgres, Redis and a worker" if os.environ.get("REDIS_URL") else "SQLite, with no worker"

    def load_django(self) -> None:
        """Before anything that imports a model."""
        if not self._has_database:
            web_server.room_for_streams()
            startup.load_django(self.folder / "data")
            startup.migrate()
            self._has_database = True
