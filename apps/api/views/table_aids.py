"""Each game's reference, and the definition of its table counter. Texts follow Accept-Language."""

from typing import Any

from django.utils.translation import gettext
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers import table_aids as serializers
from apps.api.views.base import EventView, PlayerView, View
from apps.events.models import Event
from apps.infra.errors import Missing, describe, nothing_here
from apps.players.private_links import entry_with_token
from apps.rules.aids.describe import describe_counter, describe_reference
from apps.rules.errors import RulesError
from apps.rules.profiles import PROFILES

_OFF = "404 at a competitive event (floor rules §4.1.10, §5.5.2)."


def _counter(event: Event) -> dict[str, Any]:
    try:
        return describe_counter(event.profile, gettext, is_competitive=event.regulation.is_competitive)
    except RulesError as error:
        raise Missing(describe(error)) from None


class References(View):
    tag = "table aids"
    auth_in_schema = False
    permission_classes = [AllowAny]

    @endpoint("list_references", serializers.GameReferenceSerializer, many=True)
    def get(self, request: Request) -> Response:
        """Every game's one-page reference."""
        references = [describe_reference(profile, gettext) for profile in PROFILES.values()]
        return self.respond(references)


class Reference(View):
    tag = "table aids"
    auth_in_schema = False
    permission_classes = [AllowAny]

    @endpoint("get_reference", serializers.GameReferenceSerializer)
    def get(self, request: Request, game: str) -> Response:
        """A game's set-up, turn, ways to win and terms."""
        if game not in PROFILES:
            raise nothing_here()
        return self.respond(describe_reference(PROFILES[game], gettext))


class EventCounter(EventView):
    tag = "table aids"

    @endpoint("get_counter", serializers.TableCounterSerializer, description=_OFF)
    def get(self, request: Request, slug: str) -> Response:
        """The table counter of the event's game."""
        return self.respond(_counter(self.access().event))


class OwnCounter(PlayerView):
    @endpoint("get_own_counter", serializers.TableCounterSerializer, description=_OFF)
    def get(self, request: Request, token: str) -> Response:
        """The table counter, for a player of an event that need not be public."""
        return self.respond(_counter(entry_with_token(token).event))
