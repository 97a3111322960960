"""Penalties, the watch list and removals. Nothing here is public."""

from collections.abc import Iterable
from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import penalties as shapes
from apps.api.serializers.common import ReasonSerializer, list_of
from apps.api.views.base import PAGE, EventView, StaffView, View, list_response
from apps.events.gate import Receipt
from apps.events.models import Event
from apps.events.permissions import Action
from apps.pairings.selectors.rounds import latest_round
from apps.penalties import concerns, giving, unserved
from apps.penalties.models import Penalty
from apps.penalties.seen import Seen
from apps.penalties.selectors import records
from apps.penalties.wording import describe_remainders
from apps.players.selectors import listed_entry_in
from apps.rules.match_formats import GameScore
from apps.rules.penalties import INFRACTIONS

_TAG = extend_schema(tags=["penalties"])


def _shown(event: Event, penalties: Iterable[Penalty]) -> Any:
    return shapes.PenaltySerializer(
        penalties, many=True, context={"pending": records.pending_among(event)}
    ).data


def _concerned(event: Event, receipt: Receipt) -> Any:
    return _shown(event, records.penalties_of(event).filter(pk__in=receipt["penalties"]).reverse())


@extend_schema(tags=["penalties"], auth=[])
class Infractions(View):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="list_infractions",
        summary="Infractions and their usual levels",
        responses=list_of(shapes.InfractionSerializer),
    )
    def get(self, request: Request) -> Response:
        rows = [
            {"key": key, "name": gettext(found.name), "level": found.level, "clause": found.level.clause}
            for key, found in INFRACTIONS.items()
        ]
        return list_response(shapes.InfractionSerializer, rows)


@_TAG
class Penalties(StaffView):
    @extend_schema(
        operation_id="list_penalties",
        summary="The event's penalties, newest first",
        parameters=[PAGE],
        responses=list_of(shapes.PenaltySerializer, paged=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.event
        return self.paged(records.penalties_of(event), lambda rows: _shown(event, rows))

    @extend_schema(
        operation_id="give_penalty",
        summary="Give a penalty, with all that follows from it",
        request=shapes.NewPenaltySerializer,
        responses={201: list_of(shapes.PenaltySerializer, paged=True)},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.event
        caller, given = self.read(shapes.NewPenaltySerializer)
        players, spectator = given.pop("players"), given.pop("spectator")
        seen = Seen(*(given.pop(name) for name in ("open_match", "last_penalty", "round", "at")))
        given["score"] = given["score"] and GameScore(*given["score"])
        charge = giving.Charge(**given)
        rows = _concerned(event, giving.give_penalty(caller, event, charge, players, spectator, seen))
        return Response({"results": rows, "count": len(rows), "next_page": None}, 201)


@_TAG
class Suggestion(StaffView):
    @extend_schema(
        operation_id="suggest_penalty",
        summary="The level to suggest. Without players, for a spectator",
        request=shapes.GroundsSerializer,
        responses=shapes.SuggestedLevelSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.event
        _, given = self.read(shapes.GroundsSerializer)
        players: list[int | None] = [listed_entry_in(event, pk).pk for pk in given["players"]]
        grounds = given["infraction"], given["minutes_late"]
        each = [records.suggestion_for(event, pk, *grounds) for pk in players or [None]]
        lowest = min(each)
        shown = {"level": lowest.level, "is_for_a_repeat": lowest.is_for_a_repeat}
        return Response(shapes.SuggestedLevelSerializer(shown | {"levels": [one.level for one in each]}).data)


@_TAG
class Confirm(StaffView):
    @extend_schema(
        operation_id="confirm_penalty",
        summary="Head judge: put a proposed penalty in force",
        request=shapes.ConfirmPenaltySerializer,
        responses=shapes.PenaltySerializer,
    )
    def post(self, request: Request, slug: str, penalty_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.ConfirmPenaltySerializer)
        return Response(
            _concerned(event, giving.confirm_penalty(caller, event, penalty_id, given["level"]))[0]
        )


@_TAG
class Decline(StaffView):
    @extend_schema(
        operation_id="decline_penalty",
        summary="Head judge: decline a proposed penalty",
        request=ReasonSerializer,
        responses=shapes.PenaltySerializer,
    )
    def post(self, request: Request, slug: str, penalty_id: int) -> Response:
        event = self.event
        return Response(
            _concerned(event, giving.decline_penalty(self.caller_with_reason(), event, penalty_id))[0]
        )


@_TAG
class Serve(StaffView):
    @extend_schema(
        operation_id="serve_loss",
        summary="Have a loss that waits for a match take the player's last one",
        request=shapes.ServeLossSerializer,
        responses=shapes.PenaltySerializer,
    )
    def post(self, request: Request, slug: str, penalty_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.ServeLossSerializer)
        unserved.serve_loss(caller, event, penalty_id, given["match"])
        return Response(_shown(event, records.penalties_of(event).filter(pk=penalty_id))[0])


@_TAG
class Waive(StaffView):
    @extend_schema(
        operation_id="waive_loss",
        summary="Head judge: waive a loss that waits for a match. The penalty stays on record",
        request=ReasonSerializer,
        responses=shapes.PenaltySerializer,
    )
    def post(self, request: Request, slug: str, penalty_id: int) -> Response:
        event = self.event
        unserved.waive_loss(self.caller_with_reason(), event, penalty_id)
        return Response(_shown(event, records.penalties_of(event).filter(pk=penalty_id))[0])


@_TAG
class LooseEnds(EventView):
    @extend_schema(
        operation_id="get_loose_ends",
        summary="Players with no table, unserved losses and suspended entrants",
        responses=shapes.LooseEndsSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        return Response(shapes.LooseEndsSerializer(unserved.loose_ends(event, latest_round(event))).data)


@_TAG
class Rescind(StaffView):
    @extend_schema(
        operation_id="rescind_penalty",
        summary="Head judge: rescind a penalty, with a reason",
        request=ReasonSerializer,
        responses=shapes.RescindedSerializer,
    )
    def post(self, request: Request, slug: str, penalty_id: int) -> Response:
        event = self.event
        receipt = giving.rescind_penalty(self.caller_with_reason(), event, penalty_id)
        remainders = receipt["remainders"]
        return Response(
            {
                "penalty": _concerned(event, receipt)[0],
                "remainders": remainders,
                "details": describe_remainders(remainders),
            }
        )


def _watch_list(event: Event, status: int = 200) -> Response:
    return list_response(shapes.WatchedSerializer, records.watch_list(event), status)


@_TAG
class WatchList(StaffView):
    @extend_schema(
        operation_id="get_watch_list",
        summary="Who is watched, why, and at which table",
        responses=list_of(shapes.WatchedSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        return _watch_list(self.event)

    @extend_schema(
        operation_id="watch",
        summary="Head judge: put someone under watch",
        request=shapes.NewConcernSerializer,
        responses={201: list_of(shapes.WatchedSerializer)},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.event
        caller, given = self.read(shapes.NewConcernSerializer)
        concerns.watch(caller, event, given["note"], given["player"], given["spectator"])
        return _watch_list(event, 201)


@_TAG
class Watch(StaffView):
    @extend_schema(operation_id="stop_watching", summary="Head judge: end a watch", responses={204: None})
    def delete(self, request: Request, slug: str, watch_id: int) -> Response:
        event = self.event
        concerns.stop_watching(self.caller(), event, watch_id)
        return Response(status=204)


def _removals(event: Event, status: int = 200) -> Response:
    return list_response(shapes.RemovalSerializer, records.removals_of(event), status)


@_TAG
class Removals(EventView):
    @extend_schema(
        operation_id="list_removals",
        summary="Organizer: who is removed for health or safety",
        responses=list_of(shapes.RemovalSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        return _removals(self.access(Action.MANAGE_EVENT).event)

    @extend_schema(
        operation_id="remove_from_venue",
        summary="Organizer: remove someone, with no penalty",
        request=shapes.NewConcernSerializer,
        responses={201: list_of(shapes.RemovalSerializer)},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.NewConcernSerializer)
        concerns.remove_from_venue(caller, event, given["note"], given["player"], given["spectator"])
        return _removals(event, 201)


@_TAG
class Removal(StaffView):
    @extend_schema(
        operation_id="let_back_in",
        summary="Organizer: let someone back into the venue",
        responses={204: None},
    )
    def delete(self, request: Request, slug: str, removal_id: int) -> Response:
        event = self.event
        concerns.let_back_in(self.caller(), event, removal_id)
        return Response(status=204)


@_TAG
class KeptOut(StaffView):
    @extend_schema(
        operation_id="list_kept_out",
        summary="Whom the desk must not let in",
        responses=list_of(shapes.KeptOutSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        return list_response(shapes.KeptOutSerializer, records.kept_out(self.event))
