"""Enters once a person who answered twice, and points out rows that only look alike."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from apps.players.entry_lists import warnings
from apps.players.entry_lists.types import Doubt, Row
from apps.players.names import search_key


class Answer(NamedTuple):
    row: Row
    is_named: bool = False
    cancels: bool = False
    ids: tuple[tuple[int, str], ...] = ()  # each with its column, since two columns may count alike

    @property
    def identifiers(self) -> list[Hashable]:
        email = [self.row.email.lower()] if self.row.email else []
        return [*email, *((column, search_key(value)) for column, value in self.ids)]


def settle(answers: list[Answer]) -> list[Row]:
    rows = [answer.row for answer in answers]
    names = {at: search_key(answer.row.name) for at, answer in enumerate(answers) if answer.is_named}
    identifiers = {at: answers[at].identifiers for at in names}
    by_name: defaultdict[Hashable, list[int]] = defaultdict(list)
    by_identifier: defaultdict[Hashable, list[int]] = defaultdict(list)
    for person in _people(names, identifiers):
        standing = _enter_once(person, answers, rows)
        by_name[names[standing]].append(standing)
        for identifier in {identifier: None for at in person for identifier in identifiers[at]}:
            by_identifier[identifier].append(standing)
    for alike in by_name.values():
        _point_out(alike, warnings.SAME_NAME, rows)
    for identifier, alike in by_identifier.items():
        _point_out(alike, warnings.SHARED_EMAIL if isinstance(identifier, str) else warnings.SHARED_ID, rows)
    return rows


def _people(names: dict[int, str], identifiers: dict[int, list[Hashable]]) -> list[list[int]]:
    """Groups the answers that a name and an address or ID connect, directly or through another answer."""
    earlier = {at: at for at in names}

    def first_answer(at: int) -> int:
        while earlier[at] != at:
            earlier[at] = earlier[earlier[at]]
            at = earlier[at]
        return at

    seen: dict[Hashable, int] = {}
    for at, name in names.items():
        for identifier in identifiers[at]:
            one, other = first_answer(at), first_answer(seen.setdefault((name, identifier), at))
            earlier[max(one, other)] = min(one, other)
    people = defaultdict(list)
    for at in names:
        people[first_answer(at)].append(at)
    return list(people.values())


def _enter_once(person: list[int], answers: list[Answer], rows: list[Row]) -> int:
    """Leaves the first answer after the last cancellation, and returns the answer that stands."""
    cancellation = max((at for at in person if answers[at].cancels), default=-1)
    entered = None
    for at in person:
        if not rows[at].enters:
            continue
        if at < cancellation:
            rows[at] = _left_out(rows[at], warnings.CANCELLED_LATER.about(line=rows[cancellation].line))
        elif entered is None:
            entered = at
        else:
            first, again = rows[entered], rows[at]
            rows[entered] = first._replace(
                reading=first.reading or again.reading, email=first.email or again.email
            )
            rows[at] = _left_out(again, warnings.DOUBLE_ANSWER.about(line=first.line))
    return person[-1] if entered is None else entered


def _left_out(row: Row, why: Doubt) -> Row:
    return row._replace(enters=False, doubts=(why, *row.doubts))


def _point_out(alike: list[int], doubt: Doubt, rows: list[Row]) -> None:
    if len(alike) < 2:
        return
    for at in alike:
        if rows[at].enters:
            other = alike[1] if at == alike[0] else alike[0]
            rows[at] = rows[at]._replace(doubts=(*rows[at].doubts, doubt.about(line=rows[other].line)))
