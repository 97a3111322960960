"""Reads players as typed or pasted: one a line, with an optional reading after a tab."""

import re
from typing import NamedTuple

from django.utils.translation import gettext

from apps.events.refusals import Invalid

MAX_PLAYERS_AT_ONCE = 20_000

# "1. Name", "2) Name", "３．Name", "- Name". Not "2.5次元" or "-Zero-", which are names.
_LIST_MARK = re.compile(r"^(?:[(（]?\d{1,5}[.．)）、](?:\s+|(?!\d))|[-*•]\s+|・\s*)(?=\S)")
_HEADING = re.compile(
    r"(player )?names?|players?|nickname|お?名前|氏名|参加者名?|プレイヤー名?|ニックネーム", re.IGNORECASE
)
_SEPARATORS = re.compile("[,、，]")  # one may belong to a name


class NewPlayer(NamedTuple):
    name: str
    reading: str = ""
    line: int | None = None  # for naming the place of a mistake


def read_typed_list(text: str) -> list[NewPlayer]:
    lines = re.split(r"\r\n|[\r\n\u2028]", text.removeprefix("\ufeff"))
    players = [_read_line(line, number) for number, line in enumerate(lines, start=1) if line.strip()]
    return players[1:] if len(players) > 1 and _HEADING.fullmatch(players[0].name) else players


def _read_line(line: str, number: int) -> NewPlayer:
    cells = [cell.strip() for cell in _LIST_MARK.sub("", line.strip()).split("\t") if cell.strip()]
    if len(cells) > 1 and (cells[0].isdecimal() or cells[0].lower() in ("no", "no.", "#", "番号")):
        del cells[0]  # a spreadsheet's row number
    if len(cells) > 2:
        message = gettext("Line %(line)s has too many columns. Paste the names, and their readings if any.")
        raise Invalid.about("players", message % {"line": number})
    if len(_SEPARATORS.findall(cells[0])) > 1:
        message = gettext("Line %(line)s looks like several names. Put each on a line of its own.")
        raise Invalid.about("players", message % {"line": number})
    return NewPlayer(cells[0], cells[1] if len(cells) > 1 else "", number)
