"""Reads JSON values as other programs write them: numbers and flags in quotes, and blanks for null."""

import re
import unicodedata

from apps.rules.results_file.values import a_flag, a_string, a_whole_number
from apps.rules.scoring import MAX_POINTS

_WHOLE_NUMBER = re.compile(r"\+?([0-9]{1,18})(?:\.0*)?")


def loose_text(value: object, place: str) -> str | None:
    """A name typed as digits may come as a number."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return None if value is None else a_string(value, place).strip() or None


def loose_number(value: object, place: str) -> int | None:
    if isinstance(value, str):
        if not (text := unicodedata.normalize("NFKC", value).strip()):
            return None
        value = int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(text)) else value
    return None if value is None else a_whole_number(value, place, 0, MAX_POINTS)


def loose_flag(value: object, place: str) -> bool:
    words = {"true": True, "1": True, "false": False, "0": False, "": False}
    return a_flag(
        words.get(str(value).strip().lower(), value) if isinstance(value, str | int) else value, place
    )


def loose_date(value: object) -> str | None:
    """As YYYY-MM-DD, though perhaps of a day that its month lacks."""
    found = re.match(r"(20\d\d)[-/.](\d\d?)[-/.](\d\d?)", value.strip()) if isinstance(value, str) else None
    return "{:04}-{:02}-{:02}".format(*map(int, found.groups())) if found else None
