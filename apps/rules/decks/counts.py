"""The ways in which one line can be a count and a name. Some lines have several."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from apps.rules.decks.names import MAX_NAME_LENGTH, name_key


class Confidence(IntEnum):
    JOINED = 0  # 処刑4, which may as well be a name
    SPACED = 1  # 4 処刑
    MARKED = 2  # 4x 処刑
    FENCED = 3  # 4《処刑》, or a tab


class Reading(NamedTuple):
    name: str
    copies: int
    count_first: bool
    sureness: Confidence


_N = "(?P<count>[0-9０-９]{1,3})"
_DIGIT = "[0-9０-９]"
_TIMES = "[×✕✖╳*＊]\ufe0f?"
_X = "[xXｘＸ]"
_NAME = "(?P<name>.+)"
_LAZY_NAME = "(?P<name>.+?)"
_UNIT = "(?:枚|まい| ?cop(?:y|ies))"
_ANY_COUNT = rf"[(（]?\s*(?:{_TIMES}|{_X})?\s*{_N}\s*(?:{_TIMES}|{_X}|{_UNIT})?\s*[)）]?"
_WRAPPED = "(?P<name>《.+》|【.+】|≪.+≫)"

_FORMS = [
    (re.compile(pattern), pattern.index("<count>") < pattern.index("<name>"), sureness)
    for sureness, patterns in {
        Confidence.FENCED: (
            rf"{_ANY_COUNT} *\t\s*(?P<name>[^\t]+)",
            rf"(?P<name>[^\t]+)\t\s*{_ANY_COUNT}",
            rf"{_ANY_COUNT}[\s,:：]*{_WRAPPED}",
            rf"{_WRAPPED}[\s,:：…]*{_ANY_COUNT}",
        ),
        Confidence.MARKED: (
            rf"{_N}(?:{_X}|\s+[xｘ]|\s*{_TIMES}|\s*{_UNIT}[:：]?|個)\s+{_NAME}",
            rf"{_N}(?:{_X}|{_TIMES}|枚)(?!{_DIGIT}){_NAME}",
            rf"(?:{_TIMES}|[xｘ]){_N}\s+{_NAME}",
            rf"{_LAZY_NAME}(?:\s+[xｘ]|\s+{_TIMES}|(?<![ -~０-９]){_X})\s*{_N}枚?",
            rf"{_LAZY_NAME}(?<!{_DIGIT})(?!\*\s){_TIMES}\s*{_N}枚?",  # the star of "Star* 3" is in the name
            rf"{_LAZY_NAME}(?<![\s,:：…])(?:[\s,:：…]++|\s*{_TIMES}|(?<!{_DIGIT})){_N}\s*{_UNIT}",
            rf"{_LAZY_NAME}\s*[(（](?:{_TIMES}|{_X}|(?={_DIGIT}+枚)){_N}枚?[)）]",
        ),
        Confidence.SPACED: (
            rf"{_N}(?:\s+-\s|\s|[,，、;](?!{_DIGIT}))\s*{_NAME}",
            rf"{_N}(?:{_X}|{_TIMES})(?={_DIGIT}){_NAME}",
            rf"{_LAZY_NAME}(?:\s+-\s+|\s*[:：…=＝]{{1,6}}\s*|[,，、;]\s*(?!0)|\s+X|\s+){_N}",
            rf"{_LAZY_NAME}\s+{_N}(?:{_X}|{_TIMES})",
            rf"(?P<name>.*{_DIGIT})(?:{_X}|{_TIMES}){_N}",
        ),
        Confidence.JOINED: (
            rf"{_N}(?![ -~０-９]){_NAME}",
            rf"(?P<name>.*[^ -~０-９]){_N}",
            rf"{_LAZY_NAME}\s*[(（]{_N}[)）]",
            rf"{_N}\s+[XＸ]\s+{_NAME}",  # unless a pool knows better, the X of "4 X Wing" is in the name
            rf"{_LAZY_NAME}\s+[XＸ]\s+{_N}",
        ),
    }.items()
    for pattern in patterns
]
_COUNT_ALONE = re.compile(_ANY_COUNT)
_PAIRS = {"《": "》", "【": "】", "≪": "≫"}


@lru_cache(maxsize=4096)  # an event's lists share most of their lines
def readings_of(text: str) -> tuple[Reading, ...]:
    """The surest first. A count of 0 is among them, so that it is not taken for part of a name."""
    found = []
    for form, count_first, sureness in _FORMS:
        if match := form.fullmatch(text):
            name = unwrap(match["name"])
            # 《A》と《B》 is not one fenced name.
            half_fenced = sureness is Confidence.FENCED and "\t" not in text and name == match["name"]
            if is_name(name) and not half_fenced:
                found.append(Reading(name, int(match["count"]), count_first, sureness))
    is_a_count = count_alone(text) is not None and "\t" not in text and len(text.split()) < 2
    return () if is_a_count else tuple(found)


def count_alone(text: str) -> int | None:
    match = _COUNT_ALONE.fullmatch(text)
    return int(match["count"]) if match else None


def is_name(name: str) -> bool:
    return len(name) <= MAX_NAME_LENGTH and "\t" not in name and name_key(name) not in ("", "枚", "×", "*")


def unwrap(name: str) -> str:
    """Takes off one pair of 《》 or 【】, if it holds the whole name."""
    name = name.strip()
    closing = _PAIRS.get(name[:1])
    if closing is None or not name.endswith(closing):
        return name
    depth = 0
    for char in name[:-1]:
        depth += (char == name[0]) - (char == closing)
        if depth == 0:
            return name
    return name[1:-1].strip()
