"""Copies of a format or a pool that never change, for the events that began under it."""

from copy import copy

from django.utils import timezone

from apps.cards.models import CardPool, PoolCard
from apps.cards.selectors import cards_of
from apps.cards.storage import Owned

_BATCH = 500


def fixed_copy(row: Owned) -> Owned:
    """A pool's has its cards."""
    fixed = copy(row)
    fixed.pk, fixed.is_fixed_copy, fixed.voided_at = None, True, timezone.now()
    fixed.save(force_insert=True)
    if isinstance(row, CardPool):
        cards = list(cards_of(row).order_by("id"))
        for card in cards:
            card.pk, card.pool_id = None, fixed.pk
        PoolCard.objects.bulk_create(cards, _BATCH)
    return fixed
