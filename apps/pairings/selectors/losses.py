"""Losses by penalty: those that count in a match, and those that wait for one."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.pairings.models import Forfeit, Match, Result, Round, Seat
from apps.players.models import Entry
from apps.rules.match_formats import GameScore
from apps.rules.match_result import Loss
from apps.rules.results import Outcome

# It goes to the next match that is played, so one that is taken back or never begins gives it up again.
PENDING = (
    Q(match=None) | Q(match__voided_at__isnull=False) | Q(was_carried=True, match__kind=Match.Kind.WALKOVER)
)


def pending_forfeits(event_id: int) -> QuerySet[Forfeit]:
    return Forfeit.objects.filter(PENDING, entry__event=event_id, voided_at=None).order_by("id")


def losses_in(match: Match) -> list[Loss]:
    return losses_by_match([match.pk]).get(match.pk, [])


def losses_by_match(matches: QuerySet[Match] | Collection[int]) -> dict[int, list[Loss]]:
    forfeits = Forfeit.objects.filter(match__in=matches, voided_at=None).order_by("step")
    if not (rows := list(forfeits.values_list("match", "step", "is_match", "entry", "score"))):
        return {}
    seats = Seat.objects.filter(match__in={row[0] for row in rows})
    positions = {(match, entry): at for match, entry, at in seats.values_list("match", "entry", "position")}
    steps: dict[int, dict[tuple[int, bool], Loss]] = defaultdict(dict)
    for match_id, step, is_match, entry_id, score in rows:
        earlier = steps[match_id].get((step, is_match))
        losers = frozenset({positions[match_id, entry_id], *(earlier.seats if earlier else ())})
        steps[match_id][step, is_match] = Loss(losers, is_match, score and GameScore(*score))
    return {match_id: list(found.values()) for match_id, found in steps.items()}


def matches_of(entry_id: int) -> QuerySet[Match]:
    """A player's published matches, byes apart, in the order paired."""
    matches = Match.objects.filter(
        seats__entry=entry_id, seats__voided_at=None, round__published_at__isnull=False
    )
    own = matches.exclude(kind=Match.Kind.BYE).select_related("round__stage")
    return own.defer("round__as_paired").order_by("pk")


def last_match_of(entry_id: int) -> Match | None:
    """The latest finished one, which a loss takes if no other comes. None if a bracket or cut has gone on."""
    has_result = Exists(Result.objects.filter(match=OuterRef("pk"), voided_at=None))
    played = matches_of(entry_id).filter(kind=Match.Kind.PLAYED)
    if (match := played.filter(has_result).last()) is None:
        return None
    later = Round.objects.published().filter(event=match.round.event_id, number__gt=match.round.number)
    return None if (later if match.slot else later.exclude(stage=match.round.stage_id)).exists() else match


def has_given_a_walkover(entry: Entry) -> bool:
    """In their last match, which they have lost as far as it can be lost."""
    last = matches_of(entry.pk).last() if entry.dropped_at else None
    if last is None or last.kind != Match.Kind.WALKOVER:
        return False
    won = (Outcome.A, Outcome.B)[last.entry_ids().index(entry.pk)]
    return not last.results.filter(voided_at=None, outcome=won).exists()
