"""Someone who is suspended after getting a place is not paired (§10.2). Callers are inside the gate."""

from django.utils import timezone

from apps.events.gate import EventWrite
from apps.pairings.models import Seat
from apps.pairings.storage import set_dropped
from apps.players.suspensions import suspended_players


def drop_suspended(write: EventWrite) -> list[int]:
    """Before tables are made. A match that is being played is played out."""
    if not (suspended := suspended_players(write.scope)):
        return []
    seats = Seat.objects.filter(entry__in=suspended, voided_at=None, ended_at=None)
    running = seats.filter(round__published_at__isnull=False, round__closed_at=None)
    playing = set(running.values_list("entry_id", flat=True))
    leaving = [entry for entry in suspended if entry.pk not in playing]
    for entry in leaving:
        set_dropped(write, entry, timezone.now())
    return [entry.pk for entry in leaving]
