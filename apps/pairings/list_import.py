"""Enters the people of an entry list: all of them, or none."""

from collections.abc import Mapping, Sequence

from django.utils.translation import get_language

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.permissions import Action
from apps.pairings.roster import add_entries
from apps.players.entry_lists import Row
from apps.players.list_matching import Line, match_rows
from apps.players.models import Entry
from apps.players.numbers import Holding
from apps.players.services import Duplicates, vet_newcomers
from apps.players.suspensions import not_admitted
from apps.players.typed_list import NewPlayer


@command(Action.MANAGE_PLAYERS)
def import_list(write: EventWrite, rows: Sequence[Row], overruled: Mapping[int, bool]) -> Done | Unchanged:
    """`overruled` says, by position, where the organizer's choice differs from the preview's."""
    require_unfinished(write)
    lines = match_rows(write.scope, rows)
    if not (chosen := [line for line in lines if overruled.get(line.position, line.is_new)]):
        return Unchanged({"entries": []})
    if suspended := [line.row.name for line in chosen if line.is_suspended]:
        raise not_admitted(", ".join(suspended))
    rows = [line.row for line in chosen]
    vet_newcomers(write.scope, [NewPlayer(row.name, row.reading, row.line) for row in rows], Duplicates.KEEP)
    language = get_language() or ""
    new = [Entry(name=row.name, reading=row.reading, email=row.email, language=language) for row in rows]
    outcome = add_entries(write, new, in_turn=True)
    _record_numbers(write, chosen, new)
    return outcome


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
