"""Losses by penalty: those that count in a match, and those that wait for one."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Q, QuerySet

from apps.pairings.models import Forfeit, Match, Seat
from apps.rules.match_formats import GameScore
from apps.rules.match_result import Loss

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


def last_match_of(entry_id: int) -> Match | None:
    """The latest one that the player has or had an opponent in."""
    matches = Match.objects.filter(
        seats__entry=entry_id,
        seats__voided_at=None,
        kind=Match.Kind.PLAYED,
        round__published_at__isnull=False,
    )
    return matches.select_related("round__stage").defer("round__as_paired").order_by("pk").last()
