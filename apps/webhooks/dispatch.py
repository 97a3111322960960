"""Finds the webhooks with work to do, and starts processing each."""

import threading

from django.db.models import F, Q
from django.utils import timezone

from apps.webhooks import deliveries
from apps.webhooks.changes import FOLLOWED
from apps.webhooks.models import Delivery, Webhook

woken = threading.Event()
_events_with_webhooks: set[int] = set()


def start_due_turns() -> None:
    now = timezone.now()
    has_work = Q(pk__in=Delivery.objects.filter(due_at__lte=now).values("webhook"))
    for part in FOLLOWED:
        has_work |= Q(**{f"{part}__lt": F(f"event__{part}")})
    free = Webhook.objects.filter(has_work, lease_until__lte=now)
    for webhook_id, event_id in free.values_list("id", "event"):
        _events_with_webhooks.add(event_id)
        deliveries.start_turn(webhook_id)


def hint(event_id: int) -> None:
    """`start_due_turns` is run every second anyway. The gate's hints only hasten it."""
    if event_id in _events_with_webhooks:
        woken.set()
