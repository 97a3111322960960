"""Prints tables for people, JSON for programs, and errors."""

import json
import sys
from collections.abc import Collection, Sequence
from typing import Annotated, NoReturn

import typer
from wcwidth import wcswidth

from apps.rules.results_file import ResultsFile

BAD_INPUT = 2

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]


def note(message: str) -> None:
    print(f"torikumi: {printable(message)}", file=sys.stderr)


def fail(message: str) -> NoReturn:
    note(message)
    raise typer.Exit(BAD_INPUT)


def printable(text: str) -> str:
    """Escapes control characters, so that a name cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() or char == "\u3000" else ascii(char)[1:-1] for char in text)


def player_labels(results: ResultsFile) -> dict[str, str]:
    return {p.id: f"{p.name} ({p.id})" if p.name else p.id for p in results.players}


def print_json(value: object) -> None:
    print(json.dumps(value))


def print_table(headings: Sequence[str], rows: Sequence[Sequence[object]], right: Collection[int]) -> None:
    """`right` holds the columns to align on the right."""
    lines = [list(headings), *([printable(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            padding + cell if column in right else cell + padding
            for column, cell in enumerate(line)
            for padding in (" " * (widths[column] - _width(cell)),)
        )
        print("  ".join(cells).rstrip())


def _width(text: str) -> int:
    return len(text) if text.isascii() else max(0, int(wcswidth(text)))
