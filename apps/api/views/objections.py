from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import objections as shapes
from apps.api.serializers.common import ReasonSerializer
from apps.api.serializers.rounds import score_in
from apps.api.views.base import EventView, PlayerView
from apps.events.permissions import Action
from apps.pairings import objections
from apps.pairings.models import Objection, Seat
from apps.pairings.selectors.inbox import claim_in, inbox_of, questions_of
from apps.pairings.selectors.reports import Said
from apps.pairings.selectors.tables import record_of
from apps.players.links import entry_with_token

_STAFF_TAG = extend_schema(tags=["corrections"])
_PLAYER_TAG = extend_schema(tags=["play"], auth=[])


def _own_objection(objection: Objection, position: int) -> dict[str, Any]:
    claim = claim_in(objection)
    return {
        "id": objection.pk,
        "about": objection.kind,
        "match": objection.match_id,
        "claim": claim and Said.of(claim, position),
        "opponent_agrees": objection.opponent_agrees,
        "ending": objection.ending,
    }


def _own_response(token: str, status: int = 200) -> Response:
    entry = entry_with_token(token)
    event = entry.event
    positions = dict(Seat.objects.filter(entry=entry).values_list("match_id", "position"))
    shown = {
        "results": [
            _own_objection(objection, positions.get(objection.match_id or 0, Seat.A))
            for objection in entry.objections.order_by("-id")
        ],
        "question": None if event.finished_at else questions_of(event).get(entry.pk),
        "matches": [side.match for side in record_of(event, entry.pk)],
    }
    return Response(shapes.OwnObjectionsSerializer(shown).data, status)


@_STAFF_TAG
class Inbox(EventView):
    @extend_schema(
        operation_id="get_inbox",
        summary="Open objections, requests to drop, and reports that disagree",
        responses=shapes.InboxSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(shapes.InboxSerializer(inbox_of(self.access(Action.RUN_ROUNDS).event)).data)


@_STAFF_TAG
class Dismiss(EventView):
    @extend_schema(
        operation_id="dismiss_objection",
        summary="Close an objection with no change",
        request=ReasonSerializer,
        responses=shapes.InboxSerializer,
    )
    def post(self, request: Request, slug: str, objection_id: int) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        objections.dismiss_objection(self.caller_with_reason(), event, objection_id)
        return Response(shapes.InboxSerializer(inbox_of(event)).data)


@_PLAYER_TAG
class OwnObjections(PlayerView):
    @extend_schema(
        operation_id="list_own_objections",
        summary="The player's objections, and an opponent's that waits for an answer",
        responses=shapes.OwnObjectionsSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        return _own_response(token)

    @extend_schema(
        operation_id="make_objection",
        summary="Object to a result or a pairing, or ask to drop",
        description="Claiming the result that the opponent has claimed confirms their objection instead.",
        request=shapes.NewObjectionSerializer,
        responses={201: shapes.OwnObjectionsSerializer},
    )
    def post(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(shapes.NewObjectionSerializer)
        if given["about"] == Objection.Kind.DROP:
            objections.ask_to_drop(caller, event)
        elif given["about"] == Objection.Kind.RECORD:
            claim = given["claim"]
            objections.object_to_record(caller, event, given["match"], claim["result"], score_in(claim))
        else:
            objections.object_to_pairing(caller, event, given["match"], given["about"])
        return _own_response(token, 201)


@_PLAYER_TAG
class OwnObjection(PlayerView):
    @extend_schema(
        operation_id="withdraw_objection",
        summary="Take an objection back",
        responses={200: shapes.OwnObjectionsSerializer},
    )
    def delete(self, request: Request, token: str, objection_id: int) -> Response:
        objections.withdraw_objection(*self.act()[:2], objection_id)
        return _own_response(token)


@_PLAYER_TAG
class Answer(PlayerView):
    @extend_schema(
        operation_id="answer_objection",
        summary="Confirm or deny the result that an opponent claims",
        request=shapes.AnswerSerializer,
        responses=shapes.OwnObjectionsSerializer,
    )
    def put(self, request: Request, token: str, objection_id: int) -> Response:
        caller, event, given = self.act(shapes.AnswerSerializer)
        objections.answer_objection(caller, event, objection_id, agrees=given["agrees"])
        return _own_response(token)
