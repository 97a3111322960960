"""Reads single JSON values, and names the place and the cause where one is wrong."""

import json
from collections.abc import Collection
from typing import Any

from apps.rules.errors import RulesError, gettext_noop

_LONGEST_QUOTE = 60


class FileError(RulesError):
    def __init__(self, place: str, template: str, **values: object) -> None:
        super().__init__(template, **values)
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {super().__str__()}" if self.place else super().__str__()


def quoted(value: object) -> str:
    if isinstance(value, dict | list):
        return "{…}" if isinstance(value, dict) else "[…]"
    text = json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
    return text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "…"


def wrong(value: object, place: str, template: str, **values: object) -> FileError:
    if value is None:
        return FileError(place, gettext_noop("This is missing."))
    return FileError(place, template, found=quoted(value), **values)


def an_object(value: object, place: str) -> dict[str, Any]:
    if isinstance(value, dict):
        return value
    raise wrong(value, place, gettext_noop("Expected an object in { }, but found %(found)s."))


def a_list(value: object, place: str, most: int) -> list[Any]:
    if not isinstance(value, list):
        raise wrong(value, place, gettext_noop("Expected a list in [ ], but found %(found)s."))
    if len(value) > most:
        template = gettext_noop("There are %(count)s, and the limit is %(most)s.")
        raise FileError(place, template, count=f"{len(value):,}", most=f"{most:,}")
    return value


def a_string(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise wrong(value, place, gettext_noop("Expected a string in quotes, but found %(found)s."))
    try:
        value.encode()
    except UnicodeEncodeError:
        raise wrong(value, place, gettext_noop("%(found)s holds half of a Unicode character.")) from None
    return value


def a_flag(value: object, place: str) -> bool:
    if value is None or isinstance(value, bool):
        return bool(value)
    raise wrong(value, place, gettext_noop("Expected true or false, but found %(found)s."))


def a_whole_number(value: object, place: str, least: int, most: int) -> int:
    number = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(number, int) and not isinstance(number, bool) and least <= number <= most:
        return number
    template = gettext_noop("Expected a whole number from %(least)s to %(most)s, but found %(found)s.")
    raise wrong(value, place, template, least=least, most=f"{most:,}")


def one_of(value: object, place: str, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    listed = ", ".join(map(quoted, choices))
    if value is None:
        raise FileError(place, gettext_noop("This is missing. Write one of: %(choices)s."), choices=listed)
    raise wrong(value, place, gettext_noop("%(found)s is not one of: %(choices)s."), choices=listed)


def a_player(value: object, place: str, known: dict[str, str]) -> str:
    """Gives the string from `known`, so that a large file holds each id once."""
    try:
        return known[value]  # type: ignore[index]
    except (KeyError, TypeError):
        a_string(value, place)
        raise wrong(value, place, gettext_noop("%(found)s is not among the players.")) from None
