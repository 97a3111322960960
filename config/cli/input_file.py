"""Reads the file that a command is given."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from apps.rules.errors import RulesError
from config.cli.output import fail

T = TypeVar("T")


def read_or_fail(file: Path, most_bytes: int, read: Callable[[bytes], T]) -> T:
    try:
        with file.open("rb") as stream:
            return read(stream.read(most_bytes + 1))
    except OSError as error:
        fail(f"{file}: {error.strerror or error}")
    except RulesError as error:
        fail(f"{file}: {error}")
