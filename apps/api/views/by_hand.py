from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import by_hand as shapes
from apps.api.serializers.common import ReasonSerializer, list_of
from apps.api.serializers.rounds import RoundSerializer, result_in
from apps.api.views.base import EventView, list_response
from apps.api.views.rounds import round_response
from apps.events.models import Event
from apps.events.permissions import Action
from apps.pairings import by_hand
from apps.pairings.selectors.seating import awarded_byes_of
from apps.pairings.typed_rounds import TypedMatch, read_typed_round, type_round

_TAG = extend_schema(tags=["by hand"])
_BYES = list_of(shapes.AwardedByeSerializer)
_BENDS = "Without a `reason`, the `needs_reason` error names the pairing rules that this bends."


def _byes_response(event: Event) -> Response:
    return list_response(shapes.AwardedByeSerializer, awarded_byes_of(event))


def _typed_match(given: dict[str, Any]) -> TypedMatch:
    players = (given["a"],) if given.get("b") is None else (given["a"], given["b"])
    return TypedMatch(players, *result_in(given))


@_TAG
class Rearrange(EventView):
    @extend_schema(
        operation_id="rearrange_round",
        summary="Break some tables and make others",
        description=_BENDS,
        request=shapes.RearrangementSerializer,
        responses=RoundSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read(shapes.RearrangementSerializer)
        by_hand.rearrange(caller, access.event, number, given["breaks"], given["makes"])
        return round_response(access, number)


@_TAG
class Swap(EventView):
    @extend_schema(
        operation_id="swap_players",
        summary="Swap two players. Two who have no opponent meet instead",
        description=_BENDS,
        request=shapes.SwapSerializer,
        responses=RoundSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read(shapes.SwapSerializer)
        by_hand.swap_players(caller, access.event, number, given["a"], given["b"], given.get("seen"))
        return round_response(access, number)


@_TAG
class TypeRound(EventView):
    @extend_schema(
        operation_id="type_round",
        summary="Close the running round and publish this one as given, with any results",
        description=_BENDS,
        request=shapes.TypedRoundSerializer,
        responses=RoundSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read(shapes.TypedRoundSerializer)
        if "text" in given:
            matches = read_typed_round(access.event, given["text"])
        else:
            matches = [_typed_match(match) for match in given["matches"]]
        type_round(caller, access.event, number, matches)
        return round_response(access, number)


@_TAG
class Byes(EventView):
    @extend_schema(operation_id="list_awarded_byes", summary="Byes that were awarded ahead", responses=_BYES)
    def get(self, request: Request, slug: str) -> Response:
        return _byes_response(self.access(Action.RUN_ROUNDS).event)


@_TAG
class Bye(EventView):
    @extend_schema(
        operation_id="award_bye",
        summary="Award a bye in a round that is still to be published",
        request=ReasonSerializer,
        responses=_BYES,
    )
    def put(self, request: Request, slug: str, player_id: int, number: int) -> Response:
        event = self.event_with_player(Action.MANAGE_EVENT)
        by_hand.award_bye(self.caller_with_reason(), event, player_id, number)
        return _byes_response(event)

    @extend_schema(operation_id="take_back_bye", summary="Take an awarded bye back", responses={200: _BYES})
    def delete(self, request: Request, slug: str, player_id: int, number: int) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        by_hand.award_bye(self.caller(), event, player_id, number, awarded=False)
        return _byes_response(event)
