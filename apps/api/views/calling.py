"""A player's side of judging."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers.floor import OwnCallSerializer, OwnJudgingSerializer
from apps.api.views.base import PlayerView
from apps.events.rates import CALLS_FROM_A_LINK
from apps.penalties import calls
from apps.penalties.selectors.players import Told, told_of
from apps.players.links import entry_with_token

_TAG = extend_schema(tags=["play"], auth=[])


def _told(token: str) -> Response:
    entry = entry_with_token(token)
    return Response(OwnJudgingSerializer(told_of(entry.event).get(entry.pk, Told())).data)


@_TAG
class Judging(PlayerView):
    @extend_schema(
        operation_id="get_own_judging",
        summary="The player's penalties, and their table's call",
        responses=OwnJudgingSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        return _told(token)


@_TAG
class Call(PlayerView):
    rate = CALLS_FROM_A_LINK

    @extend_schema(
        operation_id="call_judge",
        summary="Call a judge to the table",
        request=OwnCallSerializer,
        responses=OwnJudgingSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(OwnCallSerializer)
        calls.call_judge(caller, event, given["match"])
        return _told(token)


@_TAG
class Withdraw(PlayerView):
    @extend_schema(
        operation_id="withdraw_call",
        summary="Take back a call that no judge has claimed",
        request=OwnCallSerializer,
        responses=OwnJudgingSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(OwnCallSerializer)
        calls.withdraw_call(caller, event, given["match"])
        return _told(token)


@_TAG
class Appeal(PlayerView):
    rate = CALLS_FROM_A_LINK

    @extend_schema(
        operation_id="appeal_own_ruling",
        summary="Appeal the table's latest ruling to the head judge",
        request=OwnCallSerializer,
        responses=OwnJudgingSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(OwnCallSerializer)
        calls.appeal_own_ruling(caller, event, given["match"])
        return _told(token)
