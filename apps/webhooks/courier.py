"""A thread in each web process that finds the webhooks with work, and starts a turn for each."""

import logging
import threading

from django.db import close_old_connections, connection
from django.db.models import F, Q
from django.utils import timezone

from apps.events import changes
from apps.webhooks import sending
from apps.webhooks.following import FOLLOWED
from apps.webhooks.models import Delivery, Webhook

_POLL_SECONDS = 1
_BURST_SECONDS = 0.05
_AFTER_A_FAULT_SECONDS = 5

logger = logging.getLogger(__name__)


def hand_out() -> set[int]:
    """Gives the events that had work."""
    now = timezone.now()
    has_work = Q(pk__in=Delivery.objects.filter(due_at__lte=now).values("webhook"))
    for part in FOLLOWED:
        has_work |= Q(**{f"{part}__lt": F(f"event__{part}")})
    found = dict(Webhook.objects.filter(has_work, lease_until__lte=now).values_list("id", "event"))
    for webhook_id in found:
        sending.start_turn(webhook_id)
    return set(found.values())


class Courier:
    """It polls, so it needs no hint. The gate's hints only hasten it, for events known to have a webhook."""

    def __init__(self) -> None:
        self._events: set[int] = set()
        self._woken, self._stopped = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="courier", daemon=True)

    def __enter__(self) -> "Courier":
        changes.watchers.add(self._hint)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        changes.watchers.discard(self._hint)
        self._stopped.set()
        self._woken.set()
        self._thread.join(_AFTER_A_FAULT_SECONDS)

    def _hint(self, event_id: int) -> None:
        if event_id in self._events:
            self._woken.set()

    def _run(self) -> None:
        while not self._stopped.wait(_BURST_SECONDS):
            self._woken.clear()
            try:
                self._events |= hand_out()
            except Exception as error:
                logger.warning("Webhooks cannot be looked for: %r", error)
                close_old_connections()
                self._stopped.wait(_AFTER_A_FAULT_SECONDS)
            if not self._stopped.is_set():
                self._woken.wait(_POLL_SECONDS)
        connection.close()
