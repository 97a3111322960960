"""Standings, kept by revision. A worker computes them ahead; a reader who finds them old does it."""

from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from apps.events.gate import EventWrite
from apps.events.models import Event, Revision
from apps.pairings import broker
from apps.pairings.models import Stage, StandingsCache
from apps.pairings.selectors.history import records_of
from apps.players.selectors import Player, players_of
from apps.rules.standings import rank

_BURST_SECONDS = 0.5
_LOST_AFTER = timedelta(seconds=30)


class StandingRow(NamedTuple):
    player: Player
    rank: int
    points: int
    wins: int  # byes included (§3.2.0)
    losses: int
    draws: int
    byes: int
    has_opponents: bool
    first: float
    second: float


def standings_of(event: Event, stage: Stage) -> list[StandingRow]:
    cache = StandingsCache.objects.filter(stage=stage, revision__gte=event.standings_revision).first()
    rows = cache.rows if cache else _compute_and_keep(event, stage)
    players = players_of(event)
    return [StandingRow(players[entry_id], *figures) for entry_id, *figures in rows if entry_id in players]


def outdate_standings(write: EventWrite) -> None:
    if Revision.STANDINGS not in write.raised and broker.is_set_up():
        write.afterwards(partial(_queue_refresh, write.scope.pk))
    write.raise_revision(Revision.STANDINGS)


def refresh_standings(event_id: int) -> None:
    caches = StandingsCache.objects.filter(stage__event_id=event_id)
    caches.update(queued_at=None)  # first, so that a result from now on queues another job
    event = Event.objects.select_related("regulation").get(pk=event_id)
    for stage in event.stages.exclude(standings_cache__revision__gte=event.standings_revision):
        _compute_and_keep(event, stage)


def _queue_refresh(event_id: int) -> None:
    """A burst of results costs one job: only the first finds none queued."""
    now = timezone.now()
    idle = Q(queued_at=None) | Q(queued_at__lt=now - _LOST_AFTER)
    stages = Stage.objects.filter(event_id=event_id)
    if StandingsCache.objects.filter(idle, stage__in=stages).update(queued_at=now):
        broker.send(broker.REFRESH_STANDINGS, event_id, delay=_BURST_SECONDS)


def _compute_and_keep(event: Event, stage: Stage) -> list[list[Any]]:
    """`event` was read before the results, so the rows are at least as new as its revision."""
    ranked = rank(records_of(event, stage), event.regulation.scoring, event.profile.tiebreakers)
    rows = [
        [
            int(row.player),
            row.rank,
            r.points,
            r.wins + r.byes,
            r.losses,
            r.draws,
            r.byes,
            bool(r.opponents),
            *row.floats,
        ]
        for row in ranked
        for r in (row.record,)
    ]
    older = StandingsCache.objects.filter(stage=stage, revision__lt=event.standings_revision)
    older.update(revision=event.standings_revision, rows=rows)  # a slow job never replaces a newer one
    return rows
