"""Each game's reference, and the definition of its table counter. Texts follow Accept-Language."""

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import aids as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import EventView, PlayerView, View, list_response
from apps.events.models import Event
from apps.events.refusals import Missing, describe, nothing_here
from apps.players.links import entry_with_token
from apps.rules.aids.describe import describe_counter, describe_reference
from apps.rules.errors import RulesError
from apps.rules.profiles import PROFILES

_OFF = "404 at a competitive event (floor rules §4.1.10, §5.5.2)."


def _counter_response(event: Event) -> Response:
    try:
        counter = describe_counter(event.profile, gettext, is_competitive=event.regulation.is_competitive)
    except RulesError as error:
        raise Missing(describe(error)) from None
    return Response(shapes.TableCounterSerializer(counter).data)


@extend_schema(tags=["table aids"], auth=[])
class References(View):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="list_references",
        summary="Every game's one-page reference",
        responses=list_of(shapes.GameReferenceSerializer),
    )
    def get(self, request: Request) -> Response:
        references = [describe_reference(profile, gettext) for profile in PROFILES.values()]
        return list_response(shapes.GameReferenceSerializer, references)


@extend_schema(tags=["table aids"], auth=[])
class Reference(View):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="get_reference",
        summary="A game's set-up, turn, ways to win and terms",
        responses=shapes.GameReferenceSerializer,
    )
    def get(self, request: Request, game: str) -> Response:
        if game not in PROFILES:
            raise nothing_here()
        return Response(shapes.GameReferenceSerializer(describe_reference(PROFILES[game], gettext)).data)


@extend_schema(tags=["table aids"])
class EventCounter(EventView):
    @extend_schema(
        operation_id="get_counter",
        summary="The table counter of the event's game",
        description=_OFF,
        responses=shapes.TableCounterSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return _counter_response(self.access().event)


@extend_schema(tags=["play"], auth=[])
class OwnCounter(PlayerView):
    @extend_schema(
        operation_id="get_own_counter",
        summary="The table counter, for a player of an event that need not be public",
        description=_OFF,
        responses=shapes.TableCounterSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        return _counter_response(entry_with_token(token).event)
