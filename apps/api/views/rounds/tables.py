from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import FOR_STAFF
from apps.api.serializers.entries import VisitorSerializer
from apps.api.serializers.rounds import tables as serializers
from apps.api.serializers.rounds.rounds import PairedMatchSerializer
from apps.api.views.base import EventView
from apps.api.views.desk import desk_row
from apps.api.views.rounds.rounds import table_in
from apps.events.permissions import Action
from apps.pairings.amendments import table_assignment
from apps.pairings.selectors.seating import table_plan_of


class _TablesView(EventView):
    tag = "tables"


class TablePlan(_TablesView):
    @endpoint("get_table_plan", serializers.TablePlanSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Table ranges, feature tables and fixed seats."""
        event = self.access(Action.RUN_ROUNDS).event
        fixed = sorted(table_plan_of(event).fixed.items(), key=lambda seat: seat[1])
        shown = {
            "table_ranges": event.table_ranges,
            "feature_tables": event.feature_tables,
            "fixed_seats": [{"player": player, "table": table} for player, table in fixed],
        }
        return self.respond(shown)

    @endpoint("plan_tables", serializers.TablePlanSerializer, body=serializers.NewTablePlanSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Set the table ranges and feature tables, for the rounds still to be published."""
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read()
        table_assignment.plan_tables(caller, event, **given)
        return self.get(request, slug)


class FixedSeat(_TablesView):
    @endpoint("fix_seat", VisitorSerializer, body=serializers.NewSeatSerializer)
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        """Keep a player at one table, from the next round that is published."""
        event = self.event_with_player(Action.MANAGE_PLAYERS)
        caller, given = self.read()
        table_assignment.fix_seat(caller, event, player_id, given["table"])
        return self.respond(desk_row(event, player_id))


class Move(_TablesView):
    @endpoint("move_match", PairedMatchSerializer, body=serializers.MoveSerializer)
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        """Move a match to a free table."""
        event = self.event_with_match(Action.RUN_ROUNDS)
        caller, given = self.read()
        table_assignment.move_match(caller, event, match_id, given["table"])
        return self.respond(table_in(event, match_id), FOR_STAFF)


class Lock(_TablesView):
    @endpoint("lock_match", PairedMatchSerializer, body=serializers.LockSerializer)
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        """Keep a match out of any re-pair, or free it."""
        event = self.event_with_match(Action.RUN_ROUNDS)
        caller, given = self.read()
        table_assignment.lock_match(caller, event, match_id, locked=given["locked"])
        return self.respond(table_in(event, match_id), FOR_STAFF)
