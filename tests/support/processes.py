"""Runs the real `torikumi` command."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

TORIKUMI = str(Path(sys.executable).parent / "torikumi")
_LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def _variables(extra):
    own = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    return own | {"PYTHONUTF8": "1"} | extra


def torikumi(*arguments, cwd=None, **variables):
    command = [TORIKUMI, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", env=_variables(variables), cwd=cwd, timeout=120
    )


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.03)
    return found


def fetch(url):
    with _LOOPBACK.open(url, timeout=30) as response:
        return response.read().decode()


class Running(NamedTuple):
    process: subprocess.Popen
    log: Path

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    def link(self, after):
        return re.search(rf"{after}[^:]*:\s+(http\S+)", self.output).group(1)

    @property
    def url(self):
        return self.link("Torikumi is running").rstrip("/")


@contextmanager
def running(*arguments, ready, **variables):
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "output"
        with log.open("w") as output:
            command = [TORIKUMI, *map(str, arguments)]
            process = subprocess.Popen(
                command, stdout=output, stderr=output, env=_variables(variables), cwd=folder
            )
        started = Running(process, log)
        try:
            wait_until(lambda: ready in started.output or process.poll() is not None, seconds=60)
            assert process.poll() is None, started.output
            yield started
        finally:
            process.terminate()
            process.wait(timeout=30)


def serving(data_dir, *options, from_empty=False, **variables):
    """A new data folder gets a copy of a migrated database, since migrating takes longer than most tests."""
    database = Path(data_dir) / "torikumi.sqlite3"
    if not (from_empty or database.exists() or variables.get("DATABASE_URL")):
        database.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(_migrated_database(), database)
    return running("serve", "--port", 0, "--data-dir", data_dir, *options, ready="Ctrl+C", **variables)


@cache
def _migrated_database():
    folder = Path(tempfile.mkdtemp(prefix="torikumi-migrated-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    manage = [sys.executable, Path(__file__).parents[2] / "manage.py", "migrate", "--verbosity=0"]
    subprocess.run(manage, env=_variables({"TORIKUMI_DATA_DIR": str(folder)}), check=True)
    return folder / "torikumi.sqlite3"
