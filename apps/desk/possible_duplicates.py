"""Entries made by phone that may be someone who had entered already. The desk decides."""

from django.db.models import QuerySet

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.players.models import EXPECTED, Entry
from apps.players.selectors import listed_entry_in


def possible_duplicates(event: Event) -> QuerySet[Entry]:
    """The question lapses while either of the two is out of the event."""
    expected = Entry.objects.listed().filter(event=event, status__in=EXPECTED, dropped_at=None)
    return (
        expected.filter(resembles__status__in=EXPECTED, resembles__voided_at=None, resembles__dropped_at=None)
        .select_related("resembles")
        .order_by("number")
    )


@command(Action.RUN_DESK)
def mark_as_different(write: EventWrite, entry_id: int) -> Done | Unchanged:
    entry = listed_entry_in(write.scope, entry_id)
    if (other := entry.resembles_id) is None:
        return Unchanged({"entry": entry.pk})
    Entry.objects.filter(pk=entry.pk).update(resembles=None)
    write.raise_revision(Revision.ENTRIES)
    return Done("players.told_apart", {"entry": entry.pk, "other": other})
