"""The publisher's office: who it is, the events that it oversees, and complaints."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Organization, Publisher, User
from apps.accounts.selectors import office_of, with_first_member
from apps.api.serializers import publisher as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import PAGE, GivesFile, View, list_response
from apps.api.views.sanctions import SPREADSHEET, TAG, report_response, sanction_response
from apps.events.actors import Caller
from apps.events.models import Event
from apps.events.refusals import Missing
from apps.reports import complaints, offices, sanctioning, selectors
from apps.reports.tables import Table, download_of
from apps.workflows.event_report import penalty_rows, report_for_publisher

SEARCH = OpenApiParameter("q", str)


class OfficeView(View):
    """Refuses all but the publisher's people, before it looks at anything else."""

    office: Publisher

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.office = offices.office_for(self.user, kwargs["game"])

    def event(self) -> Event:
        return selectors.event_known_to(self.office, self.kwargs["address"])

    def acting(self) -> tuple[Caller, Organization, str]:
        """The first arguments of each of the office's services."""
        return self.caller(), self.office.organization, self.office.game


def _described(office: Publisher, token: str | None) -> dict[str, Any]:
    link = reverse("join-office", args=[token]) if token else None
    return shapes.PublisherSerializer(office).data | {"member_link": link}


@TAG
class Publishers(View):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="list_publishers",
        summary="Each game's publisher",
        responses=list_of(shapes.PublisherSerializer),
    )
    def get(self, request: Request) -> Response:
        named = Publisher.objects.live().select_related("organization").order_by("game")
        return list_response(shapes.PublisherSerializer, named)


@TAG
class Organizations(View):
    @extend_schema(
        operation_id="list_organizations",
        summary="For the owner: the organizations to choose from",
        parameters=[PAGE],
        responses=list_of(shapes.OrganizationChoiceSerializer, paged=True),
    )
    def get(self, request: Request) -> Response:
        offices.require_owner(self.user)
        return self.listed(
            with_first_member(Organization.objects.order_by("id")), shapes.OrganizationChoiceSerializer
        )


@TAG
class Naming(View):
    @extend_schema(
        operation_id="name_publisher",
        summary="For the owner: name the game's publisher",
        request=shapes.NamingSerializer,
        responses=shapes.NamedPublisherSerializer,
    )
    def put(self, request: Request, game: str) -> Response:
        offices.require_owner(self.user)
        caller, given = self.read(shapes.NamingSerializer)
        office = Publisher.objects.get(
            pk=offices.name_publisher(caller, self.user, game, **given)["publisher"]
        )
        return Response(_described(office, offices.first_member_token(office)))

    @extend_schema(
        operation_id="take_publisher_back", summary="For the owner: take that back", responses={204: None}
    )
    def delete(self, request: Request, game: str) -> Response:
        offices.take_back(self.caller(), self.user, game)
        return Response(status=204)


@TAG
class Office(OfficeView):
    @extend_schema(
        operation_id="get_office",
        summary="Its members, and the link for one more",
        responses=shapes.OfficeSerializer,
    )
    def get(self, request: Request, game: str) -> Response:
        office = office_of(game) or self.office
        members = User.objects.filter(memberships__organization=office.organization).order_by("id")
        shown = {"members": shapes.OfficeMemberSerializer(members, many=True).data}
        return Response(_described(office, offices.member_token(office)) | shown)

    @extend_schema(
        operation_id="set_office_contact",
        summary="Say where players can write",
        request=shapes.OfficeContactSerializer,
        responses=shapes.OfficeSerializer,
    )
    def put(self, request: Request, game: str) -> Response:
        offices.set_contact(*self.acting(), **self.read(shapes.OfficeContactSerializer)[1])
        return self.get(request, game)


@TAG
class MemberLink(View):
    @extend_schema(
        operation_id="replace_member_link",
        summary="Replace the link for a new member, so that earlier ones stop working",
        request=None,
        responses=shapes.NamedPublisherSerializer,
    )
    def post(self, request: Request, game: str) -> Response:
        office = Publisher.objects.get(pk=offices.replace_link(self.caller(), self.user, game)["publisher"])
        return Response(_described(office, offices.member_token(office)))


@TAG
class Member(OfficeView):
    @extend_schema(operation_id="remove_office_member", summary="Remove a member", responses={204: None})
    def delete(self, request: Request, game: str, user_id: int) -> Response:
        offices.remove_member(*self.acting(), user_id)
        return Response(status=204)


@TAG
class Events(OfficeView):
    @extend_schema(
        operation_id="list_overseen_events",
        summary="Events that have applied or reported",
        parameters=[SEARCH, PAGE],
        responses=list_of(shapes.OverseenEventSerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.listed(selectors.find_events(self.office, self.search), shapes.OverseenEventSerializer)


@TAG
class EventSanction(OfficeView):
    @extend_schema(
        operation_id="get_overseen_event", summary="Its applications", responses=shapes.SanctionSerializer
    )
    def get(self, request: Request, game: str, address: str) -> Response:
        return sanction_response(self.event())


@TAG
class Answer(OfficeView):
    @extend_schema(
        operation_id="answer_application",
        summary="Agree or decline",
        request=shapes.ApplicationAnswerSerializer,
        responses=shapes.SanctionSerializer,
    )
    def post(self, request: Request, game: str, address: str) -> Response:
        event = self.event()
        caller, given = self.read(shapes.ApplicationAnswerSerializer)
        sanctioning.answer_application(caller, event, **given)
        return sanction_response(event)


@TAG
class Revoke(OfficeView):
    @extend_schema(
        operation_id="revoke_sanction",
        summary="Revoke the sanction",
        request=shapes.RevokingSerializer,
        responses=shapes.SanctionSerializer,
    )
    def post(self, request: Request, game: str, address: str) -> Response:
        event = self.event()
        caller, given = self.read(shapes.RevokingSerializer)
        sanctioning.revoke(caller, event, **given)
        return sanction_response(event)


def _tables_of(event: Event) -> list[Table]:
    if tables := report_for_publisher(selectors.sanction_of(event), with_matches=True):
        return tables
    raise Missing(gettext("The organizer has not submitted the report yet."))


@TAG
class Report(OfficeView):
    @extend_schema(
        operation_id="get_overseen_report",
        summary="An event's report",
        responses=shapes.EventReportSerializer,
    )
    def get(self, request: Request, game: str, address: str) -> Response:
        return report_response(_tables_of(self.event()))


@TAG
class Spreadsheet(GivesFile, OfficeView):
    @extend_schema(
        operation_id="get_overseen_spreadsheet",
        summary="The same as an Excel workbook",
        responses=SPREADSHEET,
    )
    def get(self, request: Request, game: str, address: str) -> HttpResponse:
        event = self.event()
        return download_of(event, _tables_of(event))


@TAG
class Penalties(OfficeView):
    @extend_schema(
        operation_id="list_reported_penalties",
        summary="Penalties from a warning up, newest first",
        parameters=[PAGE],
        responses=list_of(shapes.ReportedPenaltySerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.paged(
            selectors.penalties_known_to(self.office),
            lambda page: shapes.ReportedPenaltySerializer(penalty_rows(game, page), many=True).data,
        )


@TAG
class Complaints(OfficeView):
    @extend_schema(
        operation_id="list_complaints",
        summary="Complaints, except about events that the reader had a part in running",
        parameters=[PAGE],
        responses=list_of(shapes.ComplaintSerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.listed(complaints.complaints_for(self.office, self.user), shapes.ComplaintSerializer)


@TAG
class Complaint(OfficeView):
    @extend_schema(
        operation_id="handle_complaint",
        summary="Note what was done, and close it",
        request=shapes.ComplaintHandlingSerializer,
        responses=shapes.ComplaintSerializer,
    )
    def put(self, request: Request, game: str, complaint_id: UUID) -> Response:
        complaints.handle(*self.acting(), complaint_id, **self.read(shapes.ComplaintHandlingSerializer)[1])
        return Response(
            shapes.ComplaintSerializer(complaints.complaint_for(self.office, self.user, complaint_id)).data
        )
