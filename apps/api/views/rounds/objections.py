from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import ReasonSerializer
from apps.api.serializers.rounds import objections as serializers
from apps.api.serializers.rounds.rounds import score_in
from apps.api.views.base import EventView, PlayerView
from apps.events.permissions import Action
from apps.pairings.models import Objection, Seat
from apps.pairings.scores import objections
from apps.pairings.selectors.inbox import claim_in, inbox_of, questions_of
from apps.pairings.selectors.self_reports import ReportedResult
from apps.pairings.selectors.tables import record_of
from apps.players.private_links import entry_with_token


def _own_objection(objection: Objection, position: int) -> dict[str, Any]:
    claim = claim_in(objection)
    return {
        "id": objection.pk,
        "about": objection.kind,
        "match": objection.match_id,
        "claim": claim and ReportedResult.of(claim, position),
        "opponent_agrees": objection.opponent_agrees,
        "ending": objection.ending,
    }


def _own_objections(token: str) -> dict[str, Any]:
    entry = entry_with_token(token)
    event = entry.event
    positions = dict(Seat.objects.filter(entry=entry).values_list("match_id", "position"))
    return {
        "results": [
            _own_objection(objection, positions.get(objection.match_id or 0, Seat.A))
            for objection in entry.objections.order_by("-id")
        ],
        "question": None if event.finished_at else questions_of(event).get(entry.pk),
        "matches": [side.match for side in record_of(event, entry.pk)],
    }


class Inbox(EventView):
    tag = "corrections"

    @endpoint("get_inbox", serializers.InboxSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Open objections, requests to drop, and reports that disagree."""
        return self.respond(inbox_of(self.access(Action.RUN_ROUNDS).event))


class Dismiss(EventView):
    tag = "corrections"

    @endpoint("dismiss_objection", serializers.InboxSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, objection_id: int) -> Response:
        """Close an objection with no change."""
        event = self.access(Action.RUN_ROUNDS).event
        objections.dismiss_objection(self.caller_with_reason(), event, objection_id)
        return self.respond(inbox_of(event))


class OwnObjections(PlayerView):
    @endpoint("list_own_objections", serializers.OwnObjectionsSerializer)
    def get(self, request: Request, token: str) -> Response:
        """The player's objections, and an opponent's that waits for an answer."""
        return self.respond(_own_objections(token))

    @endpoint(
        "make_objection",
        serializers.OwnObjectionsSerializer,
        body=serializers.NewObjectionSerializer,
        status=201,
    )
    def post(self, request: Request, token: str) -> Response:
        """Object to a result or a pairing, or ask to drop.

        Claiming the result that the opponent has claimed confirms their objection instead.
        """
        caller, event, given = self.act()
        if given["about"] == Objection.Kind.DROP:
            objections.ask_to_drop(caller, event)
        elif given["about"] == Objection.Kind.RECORD:
            claim = given["claim"]
            objections.object_to_record(caller, event, given["match"], claim["result"], score_in(claim))
        else:
            objections.object_to_pairing(caller, event, given["match"], given["about"])
        return self.respond(_own_objections(token))


class OwnObjection(PlayerView):
    @endpoint("withdraw_objection", serializers.OwnObjectionsSerializer)
    def delete(self, request: Request, token: str, objection_id: int) -> Response:
        """Take an objection back."""
        objections.withdraw_objection(*self.act()[:2], objection_id)
        return self.respond(_own_objections(token))


class ObjectionAnswer(PlayerView):
    @endpoint("answer_objection", serializers.OwnObjectionsSerializer, body=serializers.AnswerSerializer)
    def put(self, request: Request, token: str, objection_id: int) -> Response:
        """Confirm or deny the result that an opponent claims."""
        caller, event, given = self.act()
        objections.answer_objection(caller, event, objection_id, agrees=given["agrees"])
        return self.respond(_own_objections(token))
