"""Writes rounds and results as rows. Callers are inside the gate and have made their checks."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from apps.events.gate import EventWrite
from apps.events.models import Revision
from apps.pairings.models import Game, Match, Result, Round, Seat
from apps.pairings.standings import outdate_standings
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome


class NewMatch(NamedTuple):
    entry_ids: Sequence[int]
    table: int | None
    kind: str = Match.Kind.PLAYED
    outcome: Outcome | None = None
    points: Sequence[int] | None = None
    reasons: Sequence[str] = ()


def store_matches(round_: Round, new: Sequence[NewMatch]) -> None:
    group = round_.stage.groups.get()
    matches = Match.objects.bulk_create(
        Match(round=round_, group=group, table=item.table, kind=item.kind, reasons=list(item.reasons))
        for item in new
    )
    Seat.objects.bulk_create(
        Seat(match=match, round=round_, entry_id=entry_id, position=position)
        for match, item in zip(matches, new, strict=True)
        for position, entry_id in enumerate(item.entry_ids)
    )
    Result.objects.bulk_create(
        Result(match=match, outcome=item.outcome, points=item.points)
        for match, item in zip(matches, new, strict=True)
        if item.outcome
    )


def void_round(write: EventWrite, round_: Round) -> None:
    now = timezone.now()
    round_.seats.filter(voided_at=None).update(voided_at=now)
    round_.matches.filter(voided_at=None).update(voided_at=now)
    round_.voided_at = now
    round_.save(update_fields=["voided_at"])
    write.raise_revision(Revision.STAFF)
    if not round_.is_draft:
        write.raise_revision(Revision.PAIRINGS)
        outdate_standings(write)


def replace_result(
    write: EventWrite, match: Match, kind: str, outcome: Outcome | None, score: GameScore | None = None
) -> None:
    """An outcome of None leaves the table open."""
    match.results.filter(voided_at=None).update(voided_at=timezone.now())
    if outcome:
        result = Result.objects.create(match=match, outcome=outcome)
        winners = [Seat.A] * score.a + [Seat.B] * score.b + [None] * score.drawn if score else []
        Game.objects.bulk_create(Game(result=result, winner=winner) for winner in winners)
    write.raise_revision(Revision.RESULTS)
    if not match.round.is_running:
        write.raise_revision(Revision.PAIRINGS)  # later rounds show points that this changes
    outdate_standings(write)
    match.kind, match.version = kind, write.scope.results_revision
    match.save(update_fields=["kind", "version"])
