from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import prizes as shapes
from apps.api.serializers.common import ReasonSerializer, list_of
from apps.api.views.base import EventView, PlayerView, list_response
from apps.events.models import Event
from apps.events.permissions import Action
from apps.players.links import entry_with_token
from apps.prizes import handing_over, services
from apps.prizes.models import PrizeLot
from apps.prizes.selectors import prize_in, prizes_of
from apps.prizes.winners import prize_states, prizes_won

_TAG = extend_schema(tags=["prizes"])


class _PrizeView(EventView):
    def event_with_prize(self, action: Action) -> Event:
        """A prize that is not there is a 404, whatever the body holds."""
        event = self.access(action).event
        prize_in(event, self.kwargs["prize_id"])
        return event


def _prize_response(event: Event, prize_id: int, status: int = 200) -> Response:
    (state,) = prize_states(event, [prize_in(event, prize_id)])
    return Response(shapes.PrizeDetailSerializer(state).data, status)


@_TAG
class Prizes(EventView):
    @extend_schema(
        operation_id="list_prizes",
        summary="The prizes, with what was handed over and what is left",
        responses=list_of(shapes.PrizeSummarySerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        states = prize_states(self.access(Action.RUN_DESK).event)
        return list_response(shapes.PrizeSummarySerializer, states)

    @extend_schema(
        operation_id="add_prize",
        summary="Add a prize",
        request=shapes.NewPrizeSerializer,
        responses={201: shapes.PrizeDetailSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, terms = self.read(shapes.NewPrizeSerializer)
        basis, draw = terms.pop("basis"), terms.pop("draw")
        return _prize_response(
            event, services.add_prize(caller, event, basis, terms, draw=draw)["prize"], 201
        )


@_TAG
class OnePrize(_PrizeView):
    @extend_schema(
        operation_id="get_prize", summary="A prize and its winners", responses=shapes.PrizeDetailSerializer
    )
    def get(self, request: Request, slug: str, prize_id: int) -> Response:
        return _prize_response(self.access(Action.RUN_DESK).event, prize_id)

    @extend_schema(
        operation_id="change_prize",
        summary="Change a prize's name or terms",
        request=shapes.PrizeChangeSerializer,
        responses=shapes.PrizeDetailSerializer,
    )
    def patch(self, request: Request, slug: str, prize_id: int) -> Response:
        event = self.event_with_prize(Action.MANAGE_EVENT)
        caller, terms = self.read(shapes.PrizeChangeSerializer)
        seen = terms.pop("seen", None)
        services.change_prize(caller, event, prize_id, terms, seen)
        return _prize_response(event, prize_id)

    @extend_schema(
        operation_id="remove_prize",
        summary="Remove a prize that is neither drawn nor handed over",
        responses={204: None},
    )
    def delete(self, request: Request, slug: str, prize_id: int) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        services.remove_prize(self.caller(), event, prize_id)
        return Response(status=204)


@_TAG
class Lot(_PrizeView):
    @extend_schema(
        operation_id="draw_prize",
        summary="Draw a prize's lot. Asking again gives the same lot",
        request=ReasonSerializer,
        responses=shapes.PrizeDetailSerializer,
    )
    def post(self, request: Request, slug: str, prize_id: int) -> Response:
        event = self.event_with_prize(Action.MANAGE_EVENT)
        services.draw_prize(self.caller_with_reason(), event, prize_id)
        return _prize_response(event, prize_id)


@_TAG
class Ties(EventView):
    @extend_schema(
        operation_id="settle_prize_tie",
        summary="Order the players of a shared rank by lot, once for every prize",
        request=shapes.SettlePrizeTieSerializer,
        responses={201: shapes.PrizeLotSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.SettlePrizeTieSerializer)
        receipt = services.settle_shared_rank(
            caller, event, given["players"], drawn_by_hand=given["drawn_by_hand"]
        )
        return Response(shapes.PrizeLotSerializer(PrizeLot.objects.get(pk=receipt["lot"])).data, 201)


@_TAG
class Handovers(_PrizeView):
    @extend_schema(
        operation_id="hand_prize_to_all",
        summary="Hand a prize to everyone who is due it and has not had it",
        request=ReasonSerializer,
        responses=shapes.PrizeDetailSerializer,
    )
    def post(self, request: Request, slug: str, prize_id: int) -> Response:
        event = self.event_with_prize(Action.RUN_DESK)
        handing_over.hand_over_to_all(self.caller_with_reason(), event, prize_id)
        return _prize_response(event, prize_id)


@_TAG
class Handover(_PrizeView):
    @extend_schema(
        operation_id="hand_prize_over",
        summary="Hand a prize to one player, or pass over a winner of its lot",
        request=shapes.NewHandoverSerializer,
        responses=shapes.PrizeSummarySerializer,
    )
    def put(self, request: Request, slug: str, prize_id: int, player_id: int) -> Response:
        event = self.event_with_prize(Action.RUN_DESK)
        caller, given = self.read(shapes.NewHandoverSerializer)
        command = handing_over.pass_over if given["passed_over"] else handing_over.hand_over
        command(caller, event, prize_id, player_id)
        (state,) = prize_states(event, [prize_in(event, prize_id)])
        return Response(shapes.PrizeSummarySerializer(state).data)

    @extend_schema(
        operation_id="take_prize_back", summary="Undo a handing over or a passing over", responses={204: None}
    )
    def delete(self, request: Request, slug: str, prize_id: int, player_id: int) -> Response:
        event = self.event_with_prize(Action.RUN_DESK)
        handing_over.take_back(self.caller(), event, prize_id, player_id)
        return Response(status=204)


@extend_schema(tags=["play"], auth=[])
class OwnPrizes(PlayerView):
    @extend_schema(
        operation_id="list_own_prizes",
        summary="The event's prizes, and which of them the player has won",
        responses=list_of(shapes.OwnPrizeSerializer),
    )
    def get(self, request: Request, token: str) -> Response:
        entry = entry_with_token(token)
        won = dict(prizes_won(entry.event, entry.pk))
        rows = [{"prize": p, "is_won": p in won, "received": won.get(p, 0)} for p in prizes_of(entry.event)]
        return list_response(shapes.OwnPrizeSerializer, rows)
