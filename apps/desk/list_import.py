"""Enters the people of an entry list: all of them, or none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.utils.translation import get_language

from apps.desk.list_matching import Line, match_rows
from apps.events.callers import Caller
from apps.events.gate import Done, EventWrite, Receipt, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.models import Event
from apps.events.permissions import Action
from apps.infra import progress
from apps.infra.errors import Refusal
from apps.infra.progress import Phase
from apps.pairings.roster import add_entries
from apps.players.entry_lists import Row
from apps.players.models import Entry
from apps.players.numbers import Holding
from apps.players.services import Duplicates, vet_newcomers
from apps.players.suspensions import not_admitted, suspended_from
from apps.players.typed_names import NewPlayer


@dataclass(repr=False)
class _Newcomers:
    grounds: object  # what they were told apart by
    lines: list[Line]
    entries: list[Entry]

    def __repr__(self) -> str:
        return "newcomers"  # derived from the request, and so no part of its fingerprint


def import_list(caller: Caller, event: Event, rows: Sequence[Row], overruled: Mapping[int, bool]) -> Receipt:
    """`overruled` says, by position, where the organizer's choice differs from the preview's.

    The rows are matched and vetted before the gate, so that other writers wait only while they are stored.
    """
    progress.note(Phase.CHECKING)
    newcomers = _Newcomers(None, [], [])
    with suppress(Refusal):  # the gate refuses, after it has checked the caller and the request key
        newcomers = _newcomers(Event.objects.get(pk=event.pk), rows, overruled)
    progress.note(Phase.SAVING)
    return _import_list(caller, event, rows, overruled, newcomers)


@command(Action.MANAGE_PLAYERS)
def _import_list(
    write: EventWrite, rows: Sequence[Row], overruled: Mapping[int, bool], newcomers: _Newcomers
) -> Done | Unchanged:
    require_unfinished(write)
    if newcomers.grounds != _grounds(write.scope):
        newcomers = _newcomers(write.scope, rows, overruled)
    outcome = add_entries(write, newcomers.entries, in_turn=True)
    _record_numbers(write, newcomers.lines, newcomers.entries)
    return outcome


def _grounds(event: Event) -> object:
    return event.entries_revision, set(suspended_from(event).values_list("id", "account__email"))


def _newcomers(event: Event, rows: Sequence[Row], overruled: Mapping[int, bool]) -> _Newcomers:
    grounds, lines = _grounds(event), match_rows(event, rows)
    chosen = [line for line in lines if overruled.get(line.position, line.is_new)]
    if suspended := [line.row.name for line in chosen if line.is_suspended]:
        raise not_admitted(", ".join(suspended))
    if rows := [line.row for line in chosen]:
        vet_newcomers(event, [NewPlayer(row.name, row.reading, row.line) for row in rows], Duplicates.KEEP)
    language = get_language() or ""
    entries = [
        Entry(name=row.name, reading=row.reading, email=row.email, language=language)
        for row in progress.counting(Phase.CHECKING, rows)
    ]
    return _Newcomers(grounds, chosen, entries)


def _record_numbers(write: EventWrite, lines: Sequence[Line], entries: Sequence[Entry]) -> None:
    """A number goes to the first who has it in this event."""
    holders = {
        line.registration.pk: entry.person_id
        for line, entry in reversed(list(zip(lines, entries, strict=True)))
        if line.registration
    }
    here = Entry.objects.listed().filter(event=write.scope).exclude(status=Entry.Status.CANCELLED)
    held = Holding.objects.filter(person__in=here.values("person"), registration__in=holders)
    taken = set(held.values_list("registration", flat=True))
    Holding.objects.bulk_create(
        Holding(registration_id=number, person_id=person)
        for number, person in holders.items()
        if number not in taken
    )
