"""Next week's event from this week's: its settings and its prizes."""

import datetime
import math
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext

from apps.accounts.models import Organization
from apps.events.gate import Done, Write, command
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import Invalid
from apps.pairings.presets import LAST_TIME
from apps.pairings.setup import build_event
from apps.prizes.models import Prize
from apps.prizes.selectors import prizes_of
from apps.prizes.services import TERMS


@command(Action.MANAGE_ORGANIZATION)
def repeat_event(write: Write[Organization], like: str, values: Mapping[str, Any]) -> Done:
    """`like` is the earlier event's slug, and `values` override its settings. No player comes along."""
    if (earlier := write.scope.events.filter(slug=like).first()) is None:
        raise Invalid.about("like", gettext("Your organization has no such event to start from."))
    rows = build_event(write.scope, {**values, "preset": LAST_TIME}, earlier)
    prizes = prizes_of(earlier)
    if not rows.first.rules.has_matches:
        prizes = prizes.exclude(basis=Prize.Basis.PLACE)
    Prize.objects.bulk_create(Prize(event=rows.event, **terms) for terms in prizes.values("basis", *TERMS))
    return Done("event.created", {"slug": rows.event.slug}, created_event=rows.event)


def next_date_after(earlier: Event, today: datetime.date) -> datetime.date:
    """The first later day on the same weekday that has not passed."""
    weeks = max(1, math.ceil((today - earlier.date).days / 7))
    return earlier.date + min(datetime.timedelta(weeks=weeks), datetime.date.max - earlier.date)
