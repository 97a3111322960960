"""A table as CSV that Excel opens as it was written, in Japan too."""

import csv
import datetime
import io
import re
import unicodedata
from decimal import Decimal

from apps.publisher.workbooks import Worksheet

# CSV cannot say that a cell is text. This invisible character does, and the entry-list reader trims it.
KEEPS_TEXT = "\u200b"

_FORMULA = re.compile(r"[=+\-−@]|(?:true|false|#n/a|#[\w/]+[!?])\Z", re.IGNORECASE)
_MONTHS = "january february march april may june july august september october november december"
_SHORTENED_MONTHS = "|".join(name[:end] for name in _MONTHS.split() for end in range(3, len(name) + 1))
_PARTS_OF_A_NUMBER_OR_DATE = (
    r"[\d\s.,:/+\-−%()$¢£¥€₩\\年月日時分秒元]",
    rf"(?:{_SHORTENED_MONTHS})(?![a-z])",
    r"(?<=[\d.])[et](?=[+-]?\d)",  # 1E5, 2027-03-01T10:00
    r"(?<=\d)[ap]m|(?<=\d )[ap]m?",
    r"\A[mtshr](?=\d+[./\-年])",  # an era, as in R6.1.1
    "令和|平成|昭和|大正|明治|午[前後]",
)
_NUMBER_OR_DATE = re.compile(rf"(?=.*\d)(?:{'|'.join(_PARTS_OF_A_NUMBER_OR_DATE)})++\Z", re.IGNORECASE)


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
    text = str(value or "")
    plain = unicodedata.normalize("NFKC", text).strip()
    return KEEPS_TEXT + text if _FORMULA.match(plain) or _NUMBER_OR_DATE.match(plain) else text
