"""Runs the API manual's worked example as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.config.owner import Owner
from tests.support.processes import serving

MANUAL = (Path(__file__).parents[2] / "docs/programming/api.md").read_text(encoding="utf-8")


def blocks(language):
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE))


@pytest.mark.slow("process")
def test_the_worked_example_prints_what_the_manual_says(tmp_path):
    with serving(tmp_path) as server:
        owner = Owner(server.url).move_in(server.link("owner"))
        variables = os.environ | {"SITE": server.url, "TOKEN": owner.token, "no_proxy": "*"}
        finished = subprocess.run(
            [sys.executable, "-c", blocks("python")],
            env=variables,
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert finished.returncode == 0, finished.stderr
    assert finished.stdout == blocks("text") != ""
