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
from apps.pairings.floor import open_floor, refill_tables
from apps.pairings.lineups import join_late
from apps.pairings.models import Match, Round
from apps.pairings.results import reopen_table
from apps.pairings.selectors.rounds import has_begun
from apps.pairings.selectors.stages import bye_seats, members_of, stage_of
from apps.pairings.standings import outdate_standings
from apps.pairings.storage import void_matches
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
    stage, is_late = stage_of(event), has_begun(event)
    if is_late and (
        stage.is_top_cut or (stage.rules.has_fixed_lineup and len(newcomers) > len(bye_seats(stage)))
    ):
        raise Refusal(gettext("Who meets whom is fixed now, and there are not enough free seats."))
    if is_late and not regulation.late_entry_allowed:
        write.require_reason(gettext("Play has begun, and the regulation allows no late entry."))
    entries = create_entries(event, [Entry(name=player.name, reading=player.reading) for player in newcomers])
    if is_late:
        join_late(stage, [entry.pk for entry in entries])
        refill_tables(write)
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
    if open_floor(write.scope):
        void_matches(Match.objects.filter(pk__in=list(_running_match(entry).values_list("pk", flat=True))))
        refill_tables(write)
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
    _require_a_way_back(write, entry)
    _mark_dropped(write, entry, dropped=False)
    entry.memberships.filter(voided_at=None).update(arrived_at=timezone.now())  # the end of any queue
    refill_tables(write)
    if match := _running_match(entry).filter(kind=Match.Kind.WALKOVER).first():
        reopen_table(write, match)
    return Done("player.returned", {"entry": entry.pk})


@command(Action.MANAGE_PLAYERS)
def remove_player(write: EventWrite, entry_id: int) -> Done:
    """For an entry made by mistake. Anyone who has been paired stays in the standings."""
    entry = entry_in(write.scope, entry_id)
    require_unfinished(write)
    memberships = entry.memberships.filter(voided_at=None)
    is_scheduled = memberships.exists() and stage_of(write.scope).rules.has_fixed_lineup
    if is_scheduled or entry.seats.filter(voided_at=None, round__published_at__isnull=False).exists():
        raise Refusal(
            gettext("%(name)s has been paired already. Drop the player instead.") % {"name": entry.name}
        )
    entry.voided_at = timezone.now()
    entry.save(update_fields=["voided_at"])
    memberships.update(voided_at=entry.voided_at)
    write.raise_revision(Revision.ENTRIES)
    outdate_standings(write)
    return Done("player.removed", {"entry": entry.pk})


def _require_a_way_back(write: EventWrite, entry: Entry) -> None:
    """A knockout goes on without someone who has left, and a fixed schedule has no room for one more."""
    stage = stage_of(write.scope)
    published = Round.objects.published().filter(stage=stage)
    if members_of(stage).filter(entry=entry).exists():
        has_gone_on = stage.rules.is_knockout and published.filter(published_at__gt=entry.dropped_at).exists()
    else:
        has_gone_on = not stage.is_top_cut and published.exists()
    if has_gone_on:
        raise Refusal(
            gettext("A round has been paired without %(name)s. Take that round back first.")
            % {"name": entry.name}
        )


def _mark_dropped(write: EventWrite, entry: Entry, *, dropped: bool) -> None:
    entry.dropped_at = timezone.now() if dropped else None
    entry.save(update_fields=["dropped_at"])
    outdate_standings(write)  # in a knockout, a drop moves the bracket
    write.raise_revision(Revision.ENTRIES)


def _running_match(entry: Entry) -> QuerySet[Match]:
    return Match.objects.filter(
        ended_at=None,
        seats__entry=entry,
        seats__voided_at=None,
        round__published_at__isnull=False,
        round__closed_at=None,
    )
