"""An event's own side of the publisher's office: its application, its report, numbers and complaints."""

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.selectors import office_of
from apps.api.serializers import publisher as shapes
from apps.api.serializers.entries import PlayerNumberSerializer, VisitorSerializer
from apps.api.views.base import EventView, GivesFile, PlayerView
from apps.api.views.desk import visitor_response
from apps.events.models import Event
from apps.events.permissions import Action
from apps.players.links import entry_with_token
from apps.players.numbers import record_number
from apps.reports import complaints, sanctioning
from apps.reports.selectors import sanction_of
from apps.reports.tables import XLSX, Table, download_of
from apps.workflows.event_report import report_of

TAG = extend_schema(tags=["publisher"])
SPREADSHEET = {(200, XLSX): OpenApiTypes.BINARY}


def sanction_response(event: Event, status: int = 200) -> Response:
    return Response(shapes.SanctionSerializer(sanction_of(event)).data, status)


def report_response(tables: list[Table]) -> Response:
    return Response(shapes.EventReportSerializer({table.key: table.rows for table in tables}).data)


@TAG
class Sanction(EventView):
    @extend_schema(
        operation_id="get_sanction",
        summary="Whether the event is sanctioned",
        responses=shapes.PublicSanctionSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(shapes.PublicSanctionSerializer(sanction_of(self.access().event)).data)


@TAG
class Application(EventView):
    @extend_schema(
        operation_id="get_applications",
        summary="Applications and their answers",
        responses=shapes.SanctionSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return sanction_response(self.access(Action.MANAGE_EVENT).event)

    @extend_schema(
        operation_id="apply_for_sanction",
        summary="Send the regulation, or a change in it, to the publisher",
        request=shapes.NewApplicationSerializer,
        responses={201: shapes.SanctionSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.NewApplicationSerializer)
        sanctioning.apply(caller, event, **given)
        return sanction_response(event, 201)

    @extend_schema(
        operation_id="withdraw_application",
        summary="Withdraw the one that waits",
        responses={200: shapes.SanctionSerializer},
    )
    def delete(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        sanctioning.withdraw(self.caller(), event)
        return sanction_response(event)


@TAG
class Report(EventView):
    @extend_schema(
        operation_id="get_event_report",
        summary="The report for the publisher",
        responses=shapes.EventReportSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return report_response(
            report_of(sanction_of(self.access(Action.MANAGE_EVENT).event), with_matches=True)
        )

    @extend_schema(
        operation_id="submit_event_report",
        summary="Submit it, once the event has ended",
        request=shapes.SubmissionSerializer,
        responses=shapes.SanctionSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.SubmissionSerializer)
        sanctioning.submit_report(caller, event, **given)
        return sanction_response(event)


@TAG
class Spreadsheet(GivesFile, EventView):
    @extend_schema(
        operation_id="get_event_spreadsheet", summary="The report as an Excel workbook", responses=SPREADSHEET
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        event = self.access(Action.MANAGE_EVENT).event
        return download_of(event, report_of(sanction_of(event), with_matches=True))


@extend_schema(tags=["desk"])
class PlayerNumber(EventView):
    @extend_schema(
        operation_id="record_player_number",
        summary="Record a player's number",
        request=PlayerNumberSerializer,
        responses=VisitorSerializer,
    )
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.event_with_player(Action.RUN_DESK)
        caller, given = self.read(PlayerNumberSerializer)
        record_number(caller, event, player_id, **given)
        return visitor_response(event, player_id)


@extend_schema(tags=["play"], auth=[])
class Complaint(PlayerView):
    @extend_schema(
        operation_id="get_complaint_route",
        summary="Where a complaint goes. It never tells of earlier ones",
        responses=shapes.ComplaintRouteSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        event = entry_with_token(token).event
        office = office_of(event.game)
        return Response({"is_heard": complaints.is_heard(event), "contact": office.contact if office else ""})

    @extend_schema(
        operation_id="complain",
        summary="Complain to the publisher, also after the event",
        request=shapes.NewComplaintSerializer,
        responses={204: None},
    )
    def post(self, request: Request, token: str) -> Response:
        complaints.complain(entry_with_token(token), **self.read(shapes.NewComplaintSerializer)[1])
        return Response(status=204)
