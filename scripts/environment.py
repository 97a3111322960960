"""Makes .venv and installs the project into it. Standard library only."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
RUNTIME_LOCK = "requirements.txt"
DEVELOPMENT_LOCK = "requirements-dev.txt"


def program(name: str) -> Path:
    return VENV / "Scripts" / f"{name}.exe" if os.name == "nt" else VENV / "bin" / name


def install(lock: str) -> None:
    """Install from `lock` unless that was done already, so that later runs need no network."""
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs on whatever Python the user has
        sys.exit("Torikumi needs Python 3.11 or newer; this is " + sys.version.split()[0] + ".")
    if _is_installed(lock):
        return
    print("Installing Torikumi into .venv. This needs the internet once.", file=sys.stderr, flush=True)
    if not program("python").exists() or not program("pip").exists():
        _run(
            [sys.executable, "-m", "venv", "--clear", str(VENV)],
            "Could not make .venv. On Debian or Ubuntu, install python3-venv first.",
        )
    pip = [str(program("python")), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    advice = "The installation failed. Check the internet connection, then run the same command again."
    _run([*pip, "--requirement", str(ROOT / lock)], advice)
    _run([*pip, "--no-deps", "--no-build-isolation", "--editable", str(ROOT)], advice)
    # The development lock holds the runtime lock, so it satisfies both.
    for satisfied in {lock, RUNTIME_LOCK}:
        _stamp(satisfied).write_text(_fingerprint(satisfied))


def hand_over(command: list[str]) -> NoReturn:
    """Become `command`, so that Ctrl+C and other signals reach it directly."""
    if os.name != "nt":
        os.execv(command[0], command)
    try:
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


def _is_installed(lock: str) -> bool:
    stamp = _stamp(lock)
    present = program("python").exists() and program("torikumi").exists() and stamp.exists()
    return present and stamp.read_text() == _fingerprint(lock)


def _stamp(lock: str) -> Path:
    return VENV / f"installed-{lock}"


def _fingerprint(lock: str) -> str:
    # The folder is part of it: an editable install stops working when the checkout moves.
    parts = [os.fsencode(ROOT), (ROOT / lock).read_bytes(), (ROOT / "pyproject.toml").read_bytes()]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()


def _run(command: list[str], advice: str) -> None:
    if subprocess.call(command, stdout=sys.stderr) != 0:
        sys.exit(advice)
