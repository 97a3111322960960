from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import players as shapes
from apps.api.serializers.common import ReasonSerializer, list_of
from apps.api.serializers.play import ExplanationSerializer
from apps.api.serializers.rounds import MatchSerializer, PlayerRecordSerializer
from apps.api.views.base import EventView, list_response
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import Missing
from apps.pairings import roster
from apps.pairings.arrivals import mark_attendance
from apps.pairings.explanations import explain_player
from apps.pairings.selectors.stages import public_stages
from apps.pairings.selectors.tables import record_of
from apps.pairings.standings import standings_of
from apps.players.selectors import entry_in, listed_entry_in, players_of
from apps.players.services import Duplicates, rename_player
from apps.players.typed_list import NewPlayer, read_typed_list
from apps.workflows.joining import join_entries, join_with_regular

_TAG = extend_schema(tags=["players"])


def _player_response(event: Event, player_id: int) -> Response:
    entry = listed_entry_in(event, player_id)
    player = players_of(event, among=[entry.pk], with_removed=True)[entry.pk]
    matches = MatchSerializer([side.match for side in record_of(event, entry.pk)], many=True)
    return Response({**shapes.PlayerSerializer(player).data, "matches": matches.data})


@_TAG
class Players(EventView):
    @extend_schema(
        operation_id="list_players", summary="The players", responses=list_of(shapes.PlayerSerializer)
    )
    def get(self, request: Request, slug: str) -> Response:
        players = players_of(self.access().event).values()
        return list_response(shapes.PlayerSerializer, players)

    @extend_schema(
        operation_id="add_players",
        summary="Add players: all of them, or none",
        request=shapes.NewPlayersSerializer,
        responses={201: list_of(shapes.PlayerSerializer)},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_PLAYERS).event
        caller, given = self.read(shapes.NewPlayersSerializer)
        typed = [NewPlayer(**player) for player in given.get("players", [])] + read_typed_list(
            given.get("text", "")
        )
        added = roster.add_players(caller, event, typed, Duplicates(given["duplicates"]))["entries"]
        players = players_of(event, with_removed=True)
        return list_response(shapes.PlayerSerializer, [players[pk] for pk in added], 201)


@_TAG
class Player(EventView):
    @extend_schema(operation_id="get_player", summary="A player's record", responses=PlayerRecordSerializer)
    def get(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access().event
        return _player_response(event, entry_in(event, player_id).pk)

    @extend_schema(
        operation_id="rename_player",
        summary="Change a name or its reading",
        request=shapes.PlayerChangeSerializer,
        responses=PlayerRecordSerializer,
    )
    def patch(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.MANAGE_PLAYERS).event
        caller, given = self.read(shapes.PlayerChangeSerializer)
        rename_player(caller, event, player_id, **given)
        return _player_response(event, player_id)

    @extend_schema(
        operation_id="remove_player", summary="Remove someone who was never paired", responses={204: None}
    )
    def delete(self, request: Request, slug: str, player_id: int) -> Response:
        roster.remove_player(self.caller(), self.access(Action.MANAGE_PLAYERS).event, player_id)
        return Response(status=204)


@_TAG
class Drop(EventView):
    @extend_schema(
        operation_id="drop_player",
        summary="Drop a player. An opponent left waiting gets a walkover",
        request=ReasonSerializer,
        responses=PlayerRecordSerializer,
    )
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.MANAGE_PLAYERS).event
        roster.drop_player(self.caller_with_reason(), event, player_id)
        return _player_response(event, player_id)


@_TAG
class BringBack(EventView):
    @extend_schema(
        operation_id="bring_back_player",
        summary="Undo a drop",
        request=ReasonSerializer,
        responses=PlayerRecordSerializer,
    )
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.MANAGE_PLAYERS).event
        roster.bring_back(self.caller_with_reason(), event, player_id)
        return _player_response(event, player_id)


@_TAG
class Attendance(EventView):
    @extend_schema(
        operation_id="mark_attendance",
        summary="Mark a player as present or not",
        request=shapes.AttendanceSerializer,
        responses=PlayerRecordSerializer,
    )
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read(shapes.AttendanceSerializer)
        mark_attendance(caller, event, player_id, **given)
        return _player_response(event, player_id)


@_TAG
class Join(EventView):
    @extend_schema(
        operation_id="join_records",
        summary="Join two records of one person. This one keeps its name and link",
        request=shapes.JoinSerializer,
        responses=PlayerRecordSerializer,
    )
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.event_with_player(Action.MANAGE_PLAYERS)
        caller, given = self.read(shapes.JoinSerializer)
        if "player" in given:
            join_entries(caller, event, player_id, given["player"])
        else:
            join_with_regular(caller, event, player_id, given["person"])
        return _player_response(event, player_id)


@_TAG
class Standings(EventView):
    @extend_schema(
        operation_id="list_standings",
        summary="Every row, best first",
        parameters=[OpenApiParameter("stage", int, description="1 for the qualifier alone.")],
        responses=list_of(shapes.StandingSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access().event
        stages = {str(stage.number): stage for stage in public_stages(event)}
        if (stage := stages.get(request.query_params.get("stage", max(stages)))) is None:
            raise Missing(gettext("That stage has not begun."))
        first, second = event.profile.tiebreakers.keys
        rows = [
            {"rank": row.rank, "player": row.player.id, "name": row.player.name, "points": row.points}
            | {first: row.first, second: row.second}
            | {"wins": row.wins, "losses": row.losses, "draws": row.draws, "byes": row.byes}
            | {"dropped": row.player.dropped, "group": row.group, "in_top_cut": row.in_top_cut}
            for row in standings_of(event, stage)
        ]
        return Response({"results": rows})


@_TAG
class Explanation(EventView):
    @extend_schema(
        operation_id="explain_player",
        summary="Why this rank, these opponents and this bye",
        responses=ExplanationSerializer,
    )
    def get(self, request: Request, slug: str, player_id: int) -> Response:
        return Response(ExplanationSerializer(explain_player(self.access().event, player_id)).data)
