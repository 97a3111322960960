"""Reads each row of data as one answer: who it is, and whether they are coming."""

import re
from collections.abc import Sequence

from apps.players.entry_lists import cells, statuses, warnings
from apps.players.entry_lists.duplicates import Answer
from apps.players.entry_lists.layout import Layout, is_title
from apps.players.entry_lists.list_markers import mark_of
from apps.players.entry_lists.public_names import public_name, public_reading
from apps.players.entry_lists.types import Column, Doubt, Record, Row

_COUNT = r"[\s:：(（]*(?:\d+\s*(?:名|人|件|players?|people|entries|rows)?)?[)）]?"
_TOTAL = re.compile(
    rf"(?:合計|総計|小計|総数|(?:合計|参加)?人数|参加者数|以上(?:です)?。?){_COUNT}"
    rf"|(?:計|全|total(?: \w+)?|count)(?=.*\d){_COUNT}|\d+\s*(?:名|人|players|rows|entries)",
    re.IGNORECASE,
)
_TOTAL_OR_NAME = re.compile(r"(?:計|(?:grand |sub)?totals?(?: players)?|sum|count)[:：]?", re.IGNORECASE)
_RULE_OR_NOTE = re.compile(r"[-=_*:+─━―]{3,}$|※|#\s")
_SECTION = re.compile(rf"[\W_]*+([^\W\d][\w ]{{0,20}}?){_COUNT}[\W_]*")
_SECTION_OF_PLAYERS = re.compile(r"参加者?|出席者?|participants|attending|going|confirmed", re.IGNORECASE)
_PLAINLY_A_SECTION = re.compile(r"cancel|wait\w* ?list|not |participants|attending", re.IGNORECASE)
_NOTE_AFTER_NAME = re.compile(r"(?:[(（\[【※→]|\s-\s)([^(（\[【※→]{2,20})$")
_NO_VALUE = re.compile(r"[\W_0ー]*|なし|無し?|不明|未\w{0,3}|none|n/?a|no|unknown|tbd", re.IGNORECASE)
_LAST_ROWS = 3


def read_answers(layout: Layout, titles: list[str], meanings: Sequence[Column]) -> list[Answer]:
    reader = _RowReader(layout, titles, meanings)
    answers = []
    section: Doubt | None = None  # a line such as "補欠" speaks for the rows below it
    for remaining, record in zip(range(len(layout.data), 0, -1), layout.data, strict=True):
        label = _section_label(record)
        if label:
            section = statuses.verdict_on(label) if statuses.says_not_coming(label) else None
        if label or reader.is_no_player(record, is_last=remaining <= _LAST_ROWS):
            text = " ".join(record.filled)
            shown = "" if cells.has_email(text) else cells.shorten(text)
            answers.append(Answer(Row(record.line, shown, "", "", False, (warnings.NOT_A_PLAYER,))))
        else:
            answers.append(reader.read(record, section))
    return answers


def _section_label(record: Record) -> str:
    filled = record.filled
    # A lone status far to the right is a row without a name, which says nothing of the rows below.
    if len(filled) > 1 or len(record.cells) > 2 or len(filled[0]) > 40:
        return ""
    found = _SECTION.fullmatch(filled[0])
    label = found[1] if found else ""
    if label == filled[0] and label.isascii() and not _PLAINLY_A_SECTION.match(label):
        return ""  # "Void" and "Standby" may be players
    return label if _SECTION_OF_PLAYERS.fullmatch(label) or statuses.says_not_coming(label) else ""


class _RowReader:
    def __init__(self, layout: Layout, titles: list[str], meanings: Sequence[Column]) -> None:
        self._positions = {
            column: [position for position, meaning in enumerate(meanings) if meaning == column]
            for column in Column
        }
        self._statuses = [(at, statuses.status_reader(titles[at])) for at in self._positions[Column.STATUS]]
        self._header = [cell.casefold() for cell in layout.header.filled] if layout.header else []
        self._width = len(layout.header.cells) if layout.header else len(meanings)
        # Marks belong to lists typed by hand. Under the headings of a table, "1. FC" is a name.
        is_typed = len(self._header) < 2 and meanings[:1] == [Column.NAME]
        self._mark = mark_of([record.cells[0] for record in layout.data]) if is_typed else None

    def is_no_player(self, record: Record, is_last: bool) -> bool:
        filled = record.filled
        first = filled[0][:200]
        if (
            self._header
            and first.casefold() == self._header[0]
            and [cell.casefold() for cell in filled] == self._header
        ):
            return True
        if _RULE_OR_NOTE.match(first):
            return len(filled) == 1 or all(map(_RULE_OR_NOTE.match, filled))
        if _TOTAL.fullmatch(first):
            return not any(map(cells.has_email, filled))
        if not is_last:
            return False
        if _TOTAL_OR_NAME.fullmatch(first):
            return all(cells.is_number(cell) or _TOTAL.fullmatch(cell[:200]) for cell in filled[1:])
        return len(self._header) > 1 and is_title(record)

    def read(self, record: Record, section: Doubt | None) -> Answer:
        typed = self._whole_or_halves(record, Column.NAME, Column.FAMILY_NAME, Column.GIVEN_NAME)
        if self._mark:
            typed = self._mark.sub("", typed, count=1)
        verdicts = [section, *(read(record.cell(position)) for position, read in self._statuses)]
        note = _NOTE_AFTER_NAME.search(typed[-24:])
        if note and statuses.says_not_coming(note[1]):  # "山田（キャンセル）"
            verdicts.append(statuses.verdict_on(note[1].strip(" )）]】")))
            typed = typed.removesuffix(note[0]).strip()
        name = public_name(typed)
        found = [*(verdict for verdict in verdicts if verdict), *name.doubts, *record.doubts]
        codes = {doubt.code for doubt in found}
        enters = name.usable and codes.isdisjoint((warnings.CANCELLED.code, warnings.WAITLISTED.code))

        spelled = self._whole_or_halves(record, Column.READING, Column.FAMILY_READING, Column.GIVEN_READING)
        reading = public_reading(spelled) if spelled else ""
        if spelled and not reading:
            found.append(warnings.BAD_READING)
        addresses = [cell for cell in self._cells(record, Column.EMAIL) if not _NO_VALUE.fullmatch(cell)]
        email = next(filter(None, map(cells.plausible_email, addresses)), "")
        if addresses and not email:
            found.append(warnings.BAD_EMAIL)
        if self._has_spilled(record):
            found.append(warnings.EXTRA_CELLS)
        ids = tuple(
            (position, cell)
            for position in self._positions[Column.ID]
            if not _NO_VALUE.fullmatch(cell := record.cell(position))
        )
        own_ids = tuple(cell for _, cell in ids)
        row = Row(record.line, name.name, reading, email or name.email, enters, tuple(found), own_ids)
        return Answer(row, name.usable, warnings.CANCELLED.code in codes, ids)

    def _has_spilled(self, record: Record) -> bool:
        """As when a comma in a name was not quoted."""
        return len(record.cells) > self._width and len(record.cells) - 1 not in self._positions[Column.STATUS]

    def _cells(self, record: Record, column: Column) -> list[str]:
        return [cell for position in self._positions[column] if (cell := record.cell(position))]

    def _whole_or_halves(self, record: Record, whole: Column, family: Column, given: Column) -> str:
        if wholes := self._cells(record, whole):
            return wholes[0]
        return " ".join(self._cells(record, family)[:1] + self._cells(record, given)[:1])
