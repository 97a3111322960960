"""The private links that this browser has opened, so that the venue's QR code knows who is scanning."""

from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from apps.events.models import Event
from apps.infra.errors import Missing
from apps.players.models import Entry
from apps.players.private_links import entry_with_token, token_of

_PREFIX = "player-"
_MOST_LINKS = 8  # a family may share one phone
_KEPT_SECONDS = 365 * 24 * 60 * 60


def remembered_entries(request: HttpRequest, event: Event) -> list[Entry]:
    entries = []
    for token in [value for name, value in request.COOKIES.items() if name.startswith(_PREFIX)][
        -_MOST_LINKS:
    ]:
        with suppress(Missing):
            if (entry := entry_with_token(token)).event_id == event.pk:
                entries.append(entry)
    return entries


def remember(response: HttpResponse, event: Event, entry: Entry) -> None:
    response.set_cookie(
        f"{_PREFIX}{entry.pk}",
        token_of(event, entry),
        _KEPT_SECONDS,
        path=reverse("event", args=[event.slug]),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
