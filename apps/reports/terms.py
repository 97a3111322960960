"""What of an event the publisher agrees to (§3.5, §4.3, §8.13)."""

import json
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from apps.events.models import Event
from apps.pairings.event_settings import SettingRows, matters

Terms = dict[str, Any]

DECK_FORMAT = "deck_format"
CARD_POOL = frozenset({"card_pool", DECK_FORMAT})

# How the desk works is the organizer's own business.
_UNREPORTED = frozenset(
    {
        *("is_public", "online_entry", "players_report", "rules_url", "tables"),
        *("countdown_on_phones", "countdown_on_screen", "penalties_by_head_judge"),
    }
)


def terms_of(event: Event) -> Terms:
    """As JSON, so that what was stored compares equal."""
    values = SettingRows.of(event).values()
    terms = {
        name: value
        for name, value in values.items()
        if name not in _UNREPORTED and matters(name, values) and value not in ("", None)
    }
    return dict(json.loads(json.dumps(terms, cls=DjangoJSONEncoder)))


def differing(before: Terms, after: Terms) -> list[str]:
    return [name for name in after | before if before.get(name) != after.get(name)]
