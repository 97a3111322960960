"""Tells which rows of an entry list are people whom the event has already."""

from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext

from apps.events.models import Event
from apps.players.entry_lists import Doubt, Row
from apps.players.models import Entry, Registration
from apps.players.names import search_key
from apps.players.numbers import digits_of, registrations_in
from apps.players.services import shown_name_problem
from apps.players.suspensions import not_admitted, suspended_from

_ANY_ADDRESS = None


class Line(NamedTuple):
    """A row of the preview."""

    position: int
    row: Row
    known: Entry | None
    registration: Registration | None = None
    is_suspended: bool = False

    @property
    def is_new(self) -> bool:
        return self.row.enters and self.known is None and not self.is_suspended

    @property
    def can_enter(self) -> bool:
        return shown_name_problem(self.row.name) is None and not self.is_suspended

    @property
    def notes(self) -> list[str]:
        notes = [describe_warning(doubt) for doubt in self.row.doubts]
        if self.known:
            text = gettext("Already listed as #%(number)s: %(status)s.")
            notes.append(text % {"number": self.known.number, "status": self.known.get_status_display()})
        if self.is_suspended:
            notes.append(str(not_admitted(self.row.name)))
        return notes


def describe_warning(doubt: Doubt) -> str:
    return gettext(doubt.template) % doubt.values


def match_rows(event: Event, rows: Sequence[Row]) -> list[Line]:
    """Each entry answers for one row, so a second 佐藤 is new until the event has two."""
    unmatched = _Unmatched(event)
    known: dict[int, Entry] = {}
    for entering in (True, False):
        for by_address in (True, False):
            for position, row in enumerate(rows):
                if row.enters != entering or position in known or (by_address and not row.email):
                    continue
                # Two different addresses are two people; a missing one says nothing.
                address = row.email.lower() if by_address else "" if row.email else _ANY_ADDRESS
                if entry := unmatched.take(row.name, address):
                    known[position] = entry
    return _with_numbers(
        event, [Line(position, row, known.get(position)) for position, row in enumerate(rows)]
    )


def _with_numbers(event: Event, lines: list[Line]) -> list[Line]:
    """A member number that the publisher has issued is a player number. An address names an account."""
    typed = {digits for line in lines for cell in line.row.ids if (digits := digits_of(cell))}
    issued = {found.number: found for found in registrations_in(event.game).filter(number__in=typed)}
    suspended = dict(suspended_from(event).values_list("id", "account__email"))
    addresses = {address.lower() for address in suspended.values() if address}
    numbered = []
    for line in lines:
        held = next(filter(None, (issued.get(digits_of(cell)) for cell in line.row.ids)), None)
        is_suspended = (held is not None and held.pk in suspended) or line.row.email.lower() in addresses
        numbered.append(line._replace(registration=held, is_suspended=is_suspended))
    return numbered


class _Unmatched:
    def __init__(self, event: Event) -> None:
        self._taken: set[int] = set()
        self._entries: dict[tuple[str, str | None], deque[Entry]] = defaultdict(deque)
        listed = Entry.objects.listed().filter(event=event).order_by("number")
        for entry in listed.only("number", "name", "listed_as", "email", "status"):
            for key in {search_key(entry.name), search_key(entry.listed_as or entry.name)}:
                for address in (entry.email.lower(), _ANY_ADDRESS):
                    self._entries[key, address].append(entry)

    def take(self, name: str, address: str | None) -> Entry | None:
        candidates = self._entries.get((search_key(name), address))
        while candidates:
            if (entry := candidates.popleft()).pk not in self._taken:
                self._taken.add(entry.pk)
                return entry
        return None
