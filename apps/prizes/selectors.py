"""An event's prizes, and what is left of each."""

from typing import NamedTuple

from django.db.models import Q, QuerySet, Sum
from django.utils.translation import gettext

from apps.events.models import Event
from apps.infra.errors import Missing
from apps.prizes.models import Prize, PrizeLot


class PrizeAccount(NamedTuple):
    name: str
    terms: str  # who gets it, in the reader's language
    quantity: int
    handed_over: int
    left: int


def prizes_of(event: Event) -> QuerySet[Prize]:
    return Prize.objects.filter(event=event, voided_at=None).order_by("id")


def prize_in(event: Event, prize_id: int) -> Prize:
    if prize := prizes_of(event).filter(pk=prize_id).first():
        return prize
    raise Missing(gettext("There is no such prize in this event."))


def prize_accounts(event: Event) -> list[PrizeAccount]:
    """What is left over must be accounted for to the publisher (§8.11)."""
    handed = Sum("handovers__count", filter=Q(handovers__voided_at=None), default=0)
    return [
        PrizeAccount(prize.name, prize.terms, prize.quantity, prize.handed, prize.quantity - prize.handed)
        for prize in prizes_of(event).annotate(handed=handed)
    ]


def lots_of(event: Event) -> QuerySet[PrizeLot]:
    """Those for a prize, and those that ordered a shared rank."""
    return PrizeLot.objects.filter(event=event).select_related("prize").order_by("id")
