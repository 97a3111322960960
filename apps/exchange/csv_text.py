"""A table as CSV with its text as it was typed, except what a spreadsheet would run."""

import csv
import datetime
import io
from decimal import Decimal

from apps.players.entry_lists import formulas
from apps.publisher.workbooks import Worksheet


def csv_of(table: Worksheet, zone: datetime.tzinfo) -> bytes:
    text = io.StringIO()
    # All text is quoted, so that no cell splits where Excel's separator is a semicolon.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n")
    writer.writerow(table.columns.values())
    writer.writerows([_cell(value, zone) for value in row] for row in table.cells)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Japanese Excel reads Shift JIS


def _cell(value: object, zone: datetime.tzinfo) -> object:
    if isinstance(value, datetime.datetime):
        return f"{value.astimezone(zone):%Y-%m-%d %H:%M}"
    if isinstance(value, int | float | Decimal):
        return value
    return formulas.escape(str(value or ""))
