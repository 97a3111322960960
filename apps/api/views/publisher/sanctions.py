"""What an event sends to the publisher: its application, event report, player numbers and complaints."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.selectors import office_of
from apps.api.endpoints import endpoint
from apps.api.serializers.entries import PlayerNumberSerializer, VisitorSerializer
from apps.api.serializers.publisher import office as serializers
from apps.api.views.base import EventView, GivesFile, PlayerView
from apps.api.views.desk import desk_row
from apps.events.permissions import Action
from apps.players.numbers import record_number
from apps.players.private_links import entry_with_token
from apps.publisher import complaints, sanctions
from apps.publisher.event_report import event_report_of
from apps.publisher.selectors import sanction_of
from apps.publisher.workbooks import XLSX, Worksheet, download_of

SPREADSHEET = {(200, XLSX): OpenApiTypes.BINARY}


def report_rows(tables: list[Worksheet]) -> dict[str, Any]:
    return {table.key: table.rows for table in tables}


class _SanctionView(EventView):
    tag = "publisher"


class Sanction(_SanctionView):
    @endpoint("get_sanction", serializers.PublicSanctionSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Whether the event is sanctioned."""
        return self.respond(sanction_of(self.access().event))


class Application(_SanctionView):
    @endpoint("get_applications", serializers.SanctionSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Applications and their answers."""
        return self.respond(sanction_of(self.access(Action.MANAGE_EVENT).event))

    @endpoint(
        "apply_for_sanction",
        serializers.SanctionSerializer,
        body=serializers.NewApplicationSerializer,
        status=201,
    )
    def post(self, request: Request, slug: str) -> Response:
        """Send the regulation, or a change in it, to the publisher."""
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read()
        sanctions.apply(caller, event, **given)
        return self.respond(sanction_of(event))

    @endpoint("withdraw_application", serializers.SanctionSerializer)
    def delete(self, request: Request, slug: str) -> Response:
        """Withdraw the one that waits."""
        event = self.access(Action.MANAGE_EVENT).event
        sanctions.withdraw(self.caller(), event)
        return self.respond(sanction_of(event))


class EventReport(_SanctionView):
    @endpoint("get_event_report", serializers.EventReportSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The report for the publisher."""
        event = self.access(Action.MANAGE_EVENT).event
        return self.respond(report_rows(event_report_of(sanction_of(event), with_matches=True)))

    @endpoint("submit_event_report", serializers.SanctionSerializer, body=serializers.SubmissionSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Submit it, once the event has ended."""
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read()
        sanctions.submit_report(caller, event, **given)
        return self.respond(sanction_of(event))


class Spreadsheet(GivesFile, _SanctionView):
    @endpoint("get_event_spreadsheet", responses=SPREADSHEET)
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The report as an Excel workbook."""
        event = self.access(Action.MANAGE_EVENT).event
        return download_of(event, event_report_of(sanction_of(event), with_matches=True))


class PlayerNumber(EventView):
    tag = "desk"

    @endpoint("record_player_number", VisitorSerializer, body=PlayerNumberSerializer)
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        """Record a player's number."""
        event = self.event_with_player(Action.RUN_DESK)
        caller, given = self.read()
        record_number(caller, event, player_id, **given)
        return self.respond(desk_row(event, player_id))


class Complaint(PlayerView):
    @endpoint("get_complaint_route", serializers.ComplaintRouteSerializer)
    def get(self, request: Request, token: str) -> Response:
        """Where a complaint goes. It never tells of earlier ones."""
        event = entry_with_token(token).event
        office = office_of(event.game)
        shown = {"is_heard": complaints.is_heard(event), "contact": office.contact if office else ""}
        return self.respond(shown)

    @endpoint("complain", body=serializers.NewComplaintSerializer)
    def post(self, request: Request, token: str) -> Response:
        """Complain to the publisher, also after the event."""
        complaints.complain(entry_with_token(token), **self.read()[1])
        return Response(status=204)
