"""Splits text into rows and cells at a given separator.

Unlike the csv module, it never lets a quotation mark that is left open swallow the rows after it.
"""

import re
from collections.abc import Iterator

from apps.players.entry_lists import warnings
from apps.players.entry_lists.cells import make_record
from apps.players.entry_lists.limits import MAX_COLUMNS, MAX_ROWS, too_many_columns, too_many_rows
from apps.players.entry_lists.types import Record

NO_SEPARATOR = "\n"  # a plain list: only the line's end ends a cell

_AS_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # how exports keep Excel from turning 007 into 7


def split_records(text: str, separator: str, most_cells: int = MAX_COLUMNS) -> Iterator[Record]:
    ends = re.escape(separator) + r"\n"
    padding = "" if separator == " " else " *+"
    cell = re.compile(rf'{padding}"((?:[^"]++|"")*+)"{padding}(?=[{ends}]|\Z)|[^{ends}]*+')
    blank = re.compile(rf'(?:[\s\x00\u200b\ufeff{ends}]++|"")*+')
    position, line, rows = 0, 1, 0
    while (filled := _end(blank, text, position)) < len(text):
        start = max(position, text.rfind("\n", position, filled) + 1)
        line += text.count("\n", position, start)
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        if '"' in text[start:end]:
            cells, end, stray_quote = _quoted_cells(text, start, cell, separator, most_cells)
        else:
            cells, stray_quote = text[start:end].rstrip(separator).split(separator, most_cells), False
        if len(cells) > most_cells:
            raise too_many_columns(line)
        if (rows := rows + 1) > 3 * MAX_ROWS:  # also counts those that turn out empty
            raise too_many_rows()
        if record := make_record(line, cells, (warnings.STRAY_QUOTE,) if stray_quote else ()):
            yield record
        line += text.count("\n", start, end) + 1
        position = end + 1


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def _quoted_cells(
    text: str, position: int, cell: re.Pattern[str], separator: str, most_cells: int
) -> tuple[list[str], int, bool]:
    """The cells of the row that starts here, where it ends, and whether its quoting is doubtful."""
    cells: list[str] = []
    stray_quote = False
    while len(cells) <= most_cells and (found := cell.match(text, position)):
        value, end = found[1], found.end()
        if value is not None and separator == NO_SEPARATOR and value.count("\n") > 1:
            value, end = None, text.index("\n", position)
        if value is None:
            value = text[position:end].strip()
            if value.count('"') % 2 and value.startswith('"'):
                value, stray_quote = value[1:], True
        else:
            value = value.replace('""', '"')
            stray_quote |= "\n" in value and _holds_rows(value, separator)
        formula = _AS_TEXT_FORMULA.fullmatch(value) if value.startswith("=") else None
        cells.append(formula[1] if formula else value)
        if end == len(text) or text[end] == "\n":
            return cells, end, stray_quote
        position = end + 1
    return cells, position, stray_quote


def _holds_rows(value: str, separator: str) -> bool:
    """Two stray marks on different rows make a valid cell of all that lies between them."""
    return all(re.search(re.escape(separator) + r"\S", line) for line in value.split("\n")[1:])
