"""Who plays: adding, dropping, bringing back and removing players (§5.1, §6.3)."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.models import Revision
from apps.events.permissions import Action
from apps.events.refusals import Invalid, Refusal
from apps.pairings.models import Match
from apps.pairings.results import reopen_table
from apps.pairings.selectors.rounds import has_begun
from apps.pairings.standings import outdate_standings
from apps.players.models import Entry
from apps.players.selectors import entry_in
from apps.players.services import Duplicates, create_entries, vet_newcomers
from apps.players.typed_list import NewPlayer
from apps.rules.results_file import MAX_PLAYERS


@command(Action.MANAGE_PLAYERS)
def add_players(
    write: EventWrite, players: Sequence[NewPlayer], duplicates: Duplicates = Duplicates.ASK
) -> Done | Unchanged:
    event, regulation = write.scope, write.scope.regulation
    require_unfinished(write)
    if not (newcomers := vet_newcomers(event, players, duplicates)):
        return Unchanged({"entries": []})
    total = Entry.objects.live().filter(event=event).count() + len(newcomers)
    if total > MAX_PLAYERS:
        raise Invalid.about(
            "players", gettext("An event holds at most %(most)s players.") % {"most": f"{MAX_PLAYERS:,}"}
        )
    if regulation.capacity and total > regulation.capacity:
        write.require_reason(
            gettext("This goes over the capacity of %(most)s.") % {"most": regulation.capacity}
        )
    if not regulation.late_entry_allowed and has_begun(event):
        write.require_reason(gettext("Play has begun, and the regulation allows no late entry."))
    entries = create_entries(event, [Entry(name=player.name, reading=player.reading) for player in newcomers])
    write.raise_revision(Revision.ENTRIES)
    outdate_standings(write)
    return Done("players.added", {"entries": [entry.pk for entry in entries]})


@command(Action.MANAGE_PLAYERS)
def drop_player(write: EventWrite, entry_id: int) -> Done | Unchanged:
    """Take a player out of later rounds. An opponent left waiting gets a walkover (§6.3)."""
    entry = entry_in(write.scope, entry_id)
    require_unfinished(write)
    if entry.dropped_at:
        return Unchanged({"entry": entry.pk, "walkover_table": None})
    if not write.scope.regulation.drops_allowed:
        write.require_reason(gettext("The regulation allows no drops."))
    _mark_dropped(write, entry, dropped=True)
    match = _running_match(entry).first()
    if match is None or match.results.filter(voided_at=None).exists():
        return Done("player.dropped", {"entry": entry.pk, "walkover_table": None})
    reopen_table(write, match)
    return Done("player.dropped", {"entry": entry.pk, "walkover_table": match.table})


@command(Action.MANAGE_PLAYERS)
def bring_back(write: EventWrite, entry_id: int) -> Done | Unchanged:
    """Undo a drop. A walkover that it gave in the running round is taken back."""
    entry = entry_in(write.scope, entry_id)
    require_unfinished(write)
    if entry.dropped_at is None:
        return Unchanged({"entry": entry.pk})
    _mark_dropped(write, entry, dropped=False)
    if match := _running_match(entry).filter(kind=Match.Kind.WALKOVER).first():
        reopen_table(write, match)
    return Done("player.returned", {"entry": entry.pk})


@command(Action.MANAGE_PLAYERS)
def remove_player(write: EventWrite, entry_id: int) -> Done:
    """For an entry made by mistake. Anyone who has been paired stays in the standings."""
    entry = entry_in(write.scope, entry_id)
    require_unfinished(write)
    if entry.seats.filter(voided_at=None, round__published_at__isnull=False).exists():
        raise Refusal(
            gettext("%(name)s has been paired already. Drop the player instead.") % {"name": entry.name}
        )
    entry.voided_at = timezone.now()
    entry.save(update_fields=["voided_at"])
    write.raise_revision(Revision.ENTRIES)
    outdate_standings(write)
    return Done("player.removed", {"entry": entry.pk})


def _mark_dropped(write: EventWrite, entry: Entry, *, dropped: bool) -> None:
    entry.dropped_at = timezone.now() if dropped else None
    entry.save(update_fields=["dropped_at"])
    write.raise_revision(Revision.ENTRIES)


def _running_match(entry: Entry) -> QuerySet[Match]:
    return Match.objects.filter(
        seats__entry=entry, seats__voided_at=None, round__published_at__isnull=False, round__closed_at=None
    )
