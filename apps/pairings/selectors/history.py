"""Turns stored matches into the rules engine's input. Its player ids are entry ids as strings."""

from collections.abc import Collection
from itertools import groupby
from operator import itemgetter

from django.db.models import F, FilteredRelation, Q

from apps.events.models import Event
from apps.pairings.models import Match, Seat, Stage
from apps.pairings.selectors.rounds import planned_rounds
from apps.players.models import Entry
from apps.rules.field import Field
from apps.rules.results import MatchResult, Outcome
from apps.rules.rounds import rounds_after
from apps.rules.scoring import Record, tally


def as_result(kind: str, outcome: str, players: list[str], points: list[int] | None) -> MatchResult:
    given = None if points is None else tuple(points)
    if kind == Match.Kind.PLAYED:
        return MatchResult(players[0], players[1], Outcome(outcome), points=given)
    if kind == Match.Kind.BYE:
        return MatchResult(players[0], None, Outcome.BYE, points=given)
    present, absent = players if outcome == Outcome.A else reversed(players)
    return MatchResult(present, None, Outcome.BYE, absent, given)


def results_of(
    stage_id: int, *, before: int | None = None, of: Collection[int] | None = None
) -> list[MatchResult]:
    """Every accepted result of the published rounds, in one query so that it is of one moment."""
    seats = Seat.objects.filter(voided_at=None, round__stage=stage_id, round__published_at__isnull=False)
    if before is not None:
        seats = seats.filter(round__number__lt=before)
    if of is not None:
        seats = seats.filter(match__in=Seat.objects.filter(entry__in=of, voided_at=None).values("match"))
    rows = (
        seats.annotate(
            accepted=FilteredRelation("match__results", condition=Q(match__results__voided_at=None))
        )
        .annotate(outcome=F("accepted__outcome"), points=F("accepted__points"))
        .filter(outcome__isnull=False)
        .order_by("match_id", "position")
        .values_list("match_id", "entry_id", "match__kind", "outcome", "points")
    )
    results = []
    for _, match_rows in groupby(rows, key=itemgetter(0)):
        seated = list(match_rows)
        _, _, kind, outcome, points = seated[0]
        results.append(as_result(kind, outcome, [str(row[1]) for row in seated], points))
    return results


def records_of(event: Event, stage: Stage) -> dict[str, Record]:
    """In the order of entry."""
    results = results_of(stage.pk)  # read first: everyone in it is then among the entries
    entries = Entry.objects.live().filter(event=event).order_by("number").values_list("id", flat=True)
    return tally(map(str, entries), [results], event.regulation.scoring)


def records_among(event: Event, results: list[MatchResult]) -> dict[str, Record]:
    seated = {player for result in results for player in (result.a, result.b) if player}
    return tally(seated, [results], event.regulation.scoring)


def field_for(event: Event, stage: Stage, round_number: int) -> Field:
    active = [str(pk) for pk in Entry.objects.active().filter(event=event).values_list("id", flat=True)]
    records = {player: Record() for player in active} | records_among(event, results_of(stage.pk))
    return Field.of(records, active, rounds_after(round_number, planned_rounds(stage, len(active))))
