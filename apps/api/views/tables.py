from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import tables as shapes
from apps.api.serializers.entries import VisitorSerializer
from apps.api.serializers.rounds import PairedMatchSerializer
from apps.api.views.base import EventView
from apps.api.views.desk import visitor_response
from apps.api.views.rounds import match_response
from apps.events.permissions import Action
from apps.pairings import table_changes
from apps.pairings.selectors.seating import table_plan_of

_TAG = extend_schema(tags=["tables"])


@_TAG
class Plan(EventView):
    @extend_schema(
        operation_id="get_table_plan",
        summary="Table ranges, feature tables and fixed seats",
        responses=shapes.TablePlanSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        fixed = sorted(table_plan_of(event).fixed.items(), key=lambda seat: seat[1])
        shown = {
            "table_ranges": event.table_ranges,
            "feature_tables": event.feature_tables,
            "fixed_seats": [{"player": player, "table": table} for player, table in fixed],
        }
        return Response(shapes.TablePlanSerializer(shown).data)

    @extend_schema(
        operation_id="plan_tables",
        summary="Set the table ranges and feature tables, for the rounds still to be published",
        request=shapes.NewTablePlanSerializer,
        responses=shapes.TablePlanSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read(shapes.NewTablePlanSerializer)
        table_changes.plan_tables(caller, event, **given)
        return self.get(request, slug)


@_TAG
class FixedSeat(EventView):
    @extend_schema(
        operation_id="fix_seat",
        summary="Keep a player at one table, from the next round that is published",
        request=shapes.NewSeatSerializer,
        responses=VisitorSerializer,
    )
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.event_with_player(Action.MANAGE_PLAYERS)
        caller, given = self.read(shapes.NewSeatSerializer)
        table_changes.fix_seat(caller, event, player_id, given["table"])
        return visitor_response(event, player_id)


@_TAG
class Move(EventView):
    @extend_schema(
        operation_id="move_match",
        summary="Move a match to a free table",
        request=shapes.MoveSerializer,
        responses=PairedMatchSerializer,
    )
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event_with_match(Action.RUN_ROUNDS)
        caller, given = self.read(shapes.MoveSerializer)
        table_changes.move_match(caller, event, match_id, given["table"])
        return match_response(event, match_id)


@_TAG
class Lock(EventView):
    @extend_schema(
        operation_id="lock_match",
        summary="Keep a match out of any re-pair, or free it",
        request=shapes.LockSerializer,
        responses=PairedMatchSerializer,
    )
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event_with_match(Action.RUN_ROUNDS)
        caller, given = self.read(shapes.LockSerializer)
        table_changes.lock_match(caller, event, match_id, locked=given["locked"])
        return match_response(event, match_id)
