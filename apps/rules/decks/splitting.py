"""Splits a line that holds several cards, which would otherwise read as one card with a long name."""

import re

from apps.rules.decks.counts import Confidence, readings_of

_GAP = r"[\s,，、/／]++"
_COUNT = r"(?<!\d)\d{1,3}"
_BEFORE_A_COUNT = re.compile(rf"(?<![\s,，、/／]){_GAP}(?={_COUNT}(?:[xXｘ] |\s?[×*＊枚]\D|\s?[《【]))")
_AFTER_A_COUNT = re.compile(rf"((?:[×*＊》】]|(?<![!-~])[xｘ])\s?\d{{1,3}}枚?|{_COUNT}枚){_GAP}")
_LISTED = re.compile(r"\s*(?:[、，／\t]|, | / )\s*")


def cards_on(text: str) -> list[str]:
    """The text of each card. The line stays whole unless every part has a count, all at the same end."""
    if any(reading.sureness is Confidence.FENCED for reading in readings_of(text)):
        return [text]
    for parts, count_first in (
        (_BEFORE_A_COUNT.split(text), True),
        (_AFTER_A_COUNT.sub("\\1\n", text).split("\n"), False),
    ):
        if len(parts) > 1 and all(count_first in _ends(part, Confidence.MARKED) for part in parts):
            return parts
    parts = _LISTED.split(text)
    ends = {_ends(part, Confidence.JOINED) for part in parts}
    return parts if len(ends) == 1 and len(ends.pop()) == 1 else [text]


def _ends(text: str, least: Confidence) -> frozenset[bool]:
    return frozenset(reading.count_first for reading in readings_of(text) if reading.sureness >= least)
