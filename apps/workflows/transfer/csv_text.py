"""A table as CSV that Excel opens as it was written, in Japan too."""

import csv
import datetime
import io
import re
import unicodedata
from decimal import Decimal

from apps.reports.tables import Table

# CSV cannot say that a cell is text. This invisible character does, and the entry-list reader trims it.
KEEPS_TEXT = "\u200b"

_FORMULA = re.compile(r"[=+\-−@#]|(?:true|false)\Z", re.IGNORECASE)
_DATE_WORDS = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+|[ap]m|令和|平成|昭和|大正|明治|午[前後]"
)
_NUMBER_OR_DATE = re.compile(rf"(?=.*\d)(?:{_DATE_WORDS}|[\d\Wehmrst年月日時分秒元])++\Z", re.IGNORECASE)


def csv_of(table: Table, zone: datetime.tzinfo) -> bytes:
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
    text = str(value or "")
    plain = unicodedata.normalize("NFKC", text).strip()
    return KEEPS_TEXT + text if _FORMULA.match(plain) or _NUMBER_OR_DATE.match(plain) else text
