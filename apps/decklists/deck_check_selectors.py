"""Reading deck checks."""

import math
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from apps.decklists.locks import seats_in_play
from apps.decklists.models import DeckCheck
from apps.events.models import Event
from apps.infra.errors import Missing
from apps.penalties.extensions import MAX_MINUTES
from apps.penalties.models import Penalty
from apps.players.selectors import Player, players_of

_DECK_FAULTS = {"deck_mendable", "deck_unmendable", "deck_differs"}


class CheckRow(NamedTuple):
    check: DeckCheck
    player: Player


def checks_of(event: Event) -> QuerySet[DeckCheck]:
    """Newest first, with those that were called off."""
    return (
        event.deck_checks.select_related("match__round", "lot", "judge")
        .defer("match__round__as_paired")
        .order_by("-id")
    )


def open_checks(event: Event) -> QuerySet[DeckCheck]:
    """Those in a judge's hands, and the findings that wait for the head judge."""
    waits = Q(settled_at=None) & ~Q(finding=DeckCheck.Finding.IN_ORDER)
    return checks_of(event).filter(waits, voided_at=None).order_by("id")


def with_players(event: Event, checks: list[DeckCheck]) -> list[CheckRow]:
    players = (
        players_of(event, among=[check.entry_id for check in checks], with_removed=True) if checks else {}
    )
    return [CheckRow(check, players[check.entry_id]) for check in checks]


def check_in_event(event: Event, check_id: int) -> DeckCheck:
    if check := checks_of(event).filter(pk=check_id).first():
        return check
    raise Missing(gettext("There is no such deck check."))


def checks_with(check: DeckCheck) -> QuerySet[DeckCheck]:
    """This one, and the opponent's where their table was chosen at random."""
    same = Q(lot=check.lot_id) if check.lot_id else Q(pk=check.pk)
    return DeckCheck.objects.filter(same, voided_at=None).order_by("id")


def penalties_for(check: DeckCheck) -> list[Penalty]:
    """What the player was given for the deck, between the finding and the head judge's last word on it.

    The head judge may see the fault differently from the judge, so any deck fault counts, unless another of
    the player's checks found just that.
    """
    if check.finished_at is None:
        return []
    others = DeckCheck.objects.filter(entry=check.entry_id, voided_at=None).exclude(pk=check.pk)
    at_that_time = others.filter(Q(settled_at=None) | Q(settled_at__gt=check.finished_at))
    keys = _DECK_FAULTS - {other.infraction.key for other in at_that_time if other.infraction}
    keys |= {check.infraction.key} if check.infraction else set()
    given = Penalty.objects.in_force().filter(
        entry=check.entry_id, infraction__in=keys, created_at__gte=check.finished_at
    )
    return list(
        (given.filter(created_at__lte=check.settled_at) if check.settled_at else given).order_by("id")
    )


def tables_for_the_lot(event: Event) -> dict[int, int]:
    """Match ids by table number. A check that was called off leaves its table eligible."""
    checked = event.deck_checks.filter(voided_at=None).exclude(match=None).values("match")
    seats = seats_in_play().filter(round__event=event).exclude(match__in=checked)
    return {table: match for table, match in seats.values_list("match__table", "match") if table}


def minutes_to_offer(check: DeckCheck) -> int | None:
    """The time that the table has lost, rounded up. None while there is nothing to offer."""
    together = list(checks_with(check))
    ends = [other.finished_at for other in together if other.finished_at]
    if not together or len(ends) < len(together) or any(other.minutes_offered for other in together):
        return None
    if check.match is None or not seats_in_play().filter(match=check.match).exists():
        return None
    if check.match.round.stage.rules.is_continuous:  # such tables have no clock
        return None
    used = max(ends) - min(other.started_at for other in together)
    return min(max(1, math.ceil(used.total_seconds() / 60)), MAX_MINUTES)
