"""Decides what each column holds, by its heading and else by its cells."""

import re
from typing import NamedTuple

from apps.players.entry_lists import cells
from apps.players.entry_lists.cells import share
from apps.players.entry_lists.headings import Heading, NameKind, heading_key, meaning_of
from apps.players.entry_lists.statuses import holds_statuses, is_status_word
from apps.players.entry_lists.types import NAME_COLUMNS, READING_COLUMNS, Column, Record
from apps.players.names import search_key

_SAMPLE_ROWS = 300
_ACCOUNT_OR_CODE = re.compile(r"(?a:@\w+|[A-Za-z_-]*\d[\w-]*)|https?://\S+|TRUE|FALSE|\W+")
_NAME_IN_FOUR = (Column.FAMILY_NAME, Column.GIVEN_NAME, Column.FAMILY_READING, Column.GIVEN_READING)
_NAME_OF_READING = {Column.FAMILY_READING: Column.FAMILY_NAME, Column.GIVEN_READING: Column.GIVEN_NAME}


class _Candidate(NamedTuple):
    position: int
    title: str
    heading: Heading | None
    values: list[str]  # the filled cells of a sample of rows

    def is_headed(self, *meanings: Column) -> bool:
        return self.heading is not None and self.heading.meaning in meanings

    @property
    def whose(self) -> NameKind:
        return self.heading.whose if self.heading else NameKind.UNSAID

    @property
    def variety(self) -> float:
        return len(set(self.values)) / len(self.values) if self.values else 0


def find_columns(titles: list[str], data: list[Record]) -> tuple[list[Column], int | None]:
    """Each column's meaning, and the position of the names if they were guessed among several columns."""
    sample = data[:: len(data) // _SAMPLE_ROWS + 1]
    columns = [
        _Candidate(position, title, meaning_of(title), [c for row in sample if (c := row.cell(position))])
        for position, title in enumerate(titles)
    ]
    found = {column.position: Column.EMAIL for column in columns if _holds_addresses(column, columns)}
    rest = [column for column in columns if column.position not in found]
    names = _names_by_heading(rest)
    guessed = None
    if not names:
        names = _names_by_content([column for column in rest if column.heading is None], sample)
        if names and sum(1 for column in columns if column.values) > 1:
            guessed = next(iter(names))
    found = _readings_by_heading(rest, names) | found | names
    for column in rest:
        if column.position not in found:
            found[column.position] = _other_meaning(column, data)
    return [found[column.position] for column in columns], guessed


def _holds_addresses(column: _Candidate, columns: list[_Candidate]) -> bool:
    if column.is_headed(Column.EMAIL):
        return not column.values or any(map(cells.has_email, column.values))
    if column.is_headed(*NAME_COLUMNS, *READING_COLUMNS) or len(columns) == 1:
        # A few addresses typed in place of a name do not change what the column is.
        needed = 0.5 if column.whose is NameKind.ACCOUNT else 0.99
        return share(cells.is_bare_address, column.values) > needed
    return share(cells.is_bare_address, column.values) >= 0.5


def _names_by_heading(columns: list[_Candidate]) -> dict[int, Column]:
    def first(meaning: Column) -> _Candidate | None:
        return next((column for column in columns if column.is_headed(meaning)), None)

    wholes = [column for column in columns if column.is_headed(Column.NAME)]
    family, given = first(Column.FAMILY_NAME), first(Column.GIVEN_NAME)
    if family and not given:  # "苗字, 名前" and "Surname, Name"
        given = next((column for column in wholes if heading_key(column.title) in ("名前", "name")), None)
        wholes = [column for column in wholes if column is not given]
    halves = {c.position: m for c, m in ((family, Column.FAMILY_NAME), (given, Column.GIVEN_NAME)) if c}
    options = [(column, {column.position: Column.NAME}) for column in wholes]
    if half := family or given:
        options.append((half, halves))
    if not options:
        # Some forms ask for the name in kana alone.
        if whole := next((c for c in columns if c.heading and c.heading.is_name_in_kana), None):
            return {whole.position: Column.NAME}
        in_kana = {c.position: name for kana, name in _NAME_OF_READING.items() if (c := first(kana))}
        return in_kana if len(in_kana) == 2 else {}
    fullest = max(len(column.values) for column, _ in options)

    def merit(column: _Candidate) -> tuple[bool, bool, bool, NameKind, bool]:
        exact = column.heading is not None and column.heading.exact
        # "May we show your name?" has the word in it, but the same few answers throughout.
        is_varied = exact or len(column.values) < 3 or column.variety > 0.7
        is_filled = 2 * len(column.values) >= fullest
        return is_varied, is_filled, exact or column.whose is NameKind.NICKNAME, column.whose, exact

    return max(options, key=lambda option: merit(option[0]))[1]


def _readings_by_heading(columns: list[_Candidate], names: dict[int, Column]) -> dict[int, Column]:
    """Only those of the name taken: the reading of a real name would give away a nickname's owner."""
    taken = {column.whose for column in columns if column.position in names}
    present = {column.whose for column in columns if column.is_headed(*NAME_COLUMNS)}
    readings: dict[int, Column] = {}
    last_name = None
    for column in columns:
        if column.is_headed(*NAME_COLUMNS) and column.whose is not NameKind.ACCOUNT:
            last_name = column
        elif column.heading and column.heading.meaning in READING_COLUMNS and column.position not in names:
            if column.whose in present:
                belongs = column.whose in taken
            else:
                belongs = last_name is None or last_name.position in names
            if belongs and column.heading.meaning not in readings.values():
                readings[column.position] = column.heading.meaning
    return readings


def _could_be_a_name(text: str) -> bool:
    return not (
        len(text) > cells.MAX_NAME_LENGTH
        or cells.is_number(text)
        or cells.is_date(text)
        or cells.is_bare_address(text)
        or is_status_word(text)
    )


def _names_by_content(columns: list[_Candidate], rows: list[Record]) -> dict[int, Column]:
    """The names come first in the result."""
    filled = [column for column in columns if column.values]
    is_plain_list = all(len(row.filled) == 1 for row in rows)
    texts = [c for c in filled if share(_could_be_a_name, c.values) > (0 if is_plain_list else 0.5)]
    if not texts:
        return {}
    fullest = max(len(column.values) for column in texts)
    name = max(
        texts,
        key=lambda column: (
            2 * len(column.values) > fullest,
            column.variety > 0.7,
            share(_ACCOUNT_OR_CODE.fullmatch, column.values) < 0.7,
        ),
    )
    if len(four := [c for c in texts if 0 <= c.position - name.position < 4]) == 4:
        family, given, family_kana, given_kana = four
        is_written = share(cells.has_kanji, family.values + given.values) > 0.5
        if is_written and _reads(family_kana, family, rows) and _reads(given_kana, given, rows):
            return dict(zip((column.position for column in four), _NAME_IN_FOUR, strict=True))
    for other in texts:
        if other is not name and _reads(other, name, rows):
            return {name.position: Column.NAME, other.position: Column.READING}
    for other in texts:
        if other.variety > 0.7 and share(cells.has_kanji, other.values) > 0.3 and _reads(name, other, rows):
            return {other.position: Column.NAME, name.position: Column.READING}
    return {name.position: Column.NAME}


def _reads(reading: _Candidate, name: _Candidate, rows: list[Record]) -> bool:
    """Whether one column could spell out the other: it is kana, and agrees with the kana in the names."""
    if share(cells.is_kana, reading.values) < 0.8 or reading.variety < name.variety - 0.3:
        return False
    pairs = [(search_key(row.cell(name.position)), search_key(row.cell(reading.position))) for row in rows]
    agree = [
        all(letter in spelled for letter in written if cells.is_kana(letter))
        for written, spelled in pairs
        if written and spelled
    ]
    return sum(agree) > 0.6 * len(agree)


def _other_meaning(column: _Candidate, data: list[Record]) -> Column:
    if column.is_headed(Column.ID) or (column.is_headed(Column.NAME) and column.whose is NameKind.ACCOUNT):
        return Column.ID
    if column.is_headed(Column.STATUS):
        return Column.STATUS
    # Every row counts here, since a single cancellation makes a column one of statuses.
    short_values = {cell for row in data if 0 < len(cell := row.cell(column.position)) <= 24}
    worded = [value for value in short_values if not value[-1].isdigit() or not value[0].isdigit()]
    return Column.STATUS if holds_statuses(column.title, worded) else Column.IGNORED
