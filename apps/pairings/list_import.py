"""Enters the people of an entry list: all of them, or none."""

from collections.abc import Mapping, Sequence

from django.utils.translation import get_language

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.permissions import Action
from apps.pairings.roster import add_entries
from apps.players.entry_lists import Row
from apps.players.list_matching import match_rows
from apps.players.models import Entry
from apps.players.services import Duplicates, vet_newcomers
from apps.players.typed_list import NewPlayer


@command(Action.MANAGE_PLAYERS)
def import_list(write: EventWrite, rows: Sequence[Row], overruled: Mapping[int, bool]) -> Done | Unchanged:
    """`overruled` says, by position, where the organizer's choice differs from the preview's."""
    require_unfinished(write)
    lines = match_rows(write.scope, rows)
    if not (chosen := [line.row for line in lines if overruled.get(line.position, line.is_new)]):
        return Unchanged({"entries": []})
    vet_newcomers(
        write.scope, [NewPlayer(row.name, row.reading, row.line) for row in chosen], Duplicates.KEEP
    )
    language = get_language() or ""
    new = [Entry(name=row.name, reading=row.reading, email=row.email, language=language) for row in chosen]
    return add_entries(write, new, in_turn=True)
