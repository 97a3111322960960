"""The publisher's office: who it is, the events that it oversees, and complaints."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Organization, Publisher, User
from apps.accounts.selectors import office_of, with_first_member
from apps.api.endpoints import endpoint
from apps.api.serializers.publisher import office as serializers
from apps.api.views.base import GivesFile, View
from apps.api.views.publisher.sanctions import SPREADSHEET, report_rows
from apps.events.callers import Caller
from apps.events.models import Event
from apps.infra.errors import Missing
from apps.publisher import complaints, offices, sanctions, selectors
from apps.publisher.event_report import event_report_for_publisher, penalty_rows
from apps.publisher.workbooks import Worksheet, download_of

SEARCH = OpenApiParameter("q", str)


class OfficeView(View):
    """Refuses all but the publisher's people, before it looks at anything else."""

    tag = "publisher"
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
    return serializers.PublisherSerializer(office).data | {"member_link": link}


class Publishers(View):
    tag = "publisher"
    permission_classes = [AllowAny]

    @endpoint("list_publishers", serializers.PublisherSerializer, many=True)
    def get(self, request: Request) -> Response:
        """Each game's publisher."""
        named = Publisher.objects.live().select_related("organization").order_by("game")
        return self.respond(named)


class Organizations(View):
    tag = "publisher"

    @endpoint("list_organizations", serializers.OrganizationChoiceSerializer, paged=True)
    def get(self, request: Request) -> Response:
        """For the owner: the organizations to choose from."""
        offices.require_owner(self.user)
        return self.paged(with_first_member(Organization.objects.order_by("id")))


class NamePublisher(View):
    tag = "publisher"

    @endpoint("name_publisher", serializers.NamedPublisherSerializer, body=serializers.NamingSerializer)
    def put(self, request: Request, game: str) -> Response:
        """For the owner: name the game's publisher."""
        offices.require_owner(self.user)
        caller, given = self.read()
        office = Publisher.objects.get(
            pk=offices.name_publisher(caller, self.user, game, **given)["publisher"]
        )
        return Response(_described(office, offices.first_member_token(office)))

    @endpoint("take_publisher_back")
    def delete(self, request: Request, game: str) -> Response:
        """For the owner: take that back."""
        offices.take_back(self.caller(), self.user, game)
        return Response(status=204)


class Office(OfficeView):
    @endpoint("get_office", serializers.OfficeSerializer)
    def get(self, request: Request, game: str) -> Response:
        """Its members, and the link for one more."""
        office = office_of(game) or self.office
        members = User.objects.filter(memberships__organization=office.organization).order_by("id")
        shown = {"members": serializers.OfficeMemberSerializer(members, many=True).data}
        return Response(_described(office, offices.member_token(office)) | shown)

    @endpoint("set_office_contact", serializers.OfficeSerializer, body=serializers.OfficeContactSerializer)
    def put(self, request: Request, game: str) -> Response:
        """Say where players can write."""
        offices.set_contact(*self.acting(), **self.read()[1])
        return self.get(request, game)


class MemberLink(View):
    tag = "publisher"

    @endpoint("replace_member_link", serializers.NamedPublisherSerializer)
    def post(self, request: Request, game: str) -> Response:
        """Replace the link for a new member, so that earlier ones stop working."""
        office = Publisher.objects.get(pk=offices.replace_link(self.caller(), self.user, game)["publisher"])
        return Response(_described(office, offices.member_token(office)))


class Member(OfficeView):
    @endpoint("remove_office_member")
    def delete(self, request: Request, game: str, user_id: int) -> Response:
        """Remove a member."""
        offices.remove_member(*self.acting(), user_id)
        return Response(status=204)


class Events(OfficeView):
    @endpoint("list_overseen_events", serializers.OverseenEventSerializer, paged=True, parameters=[SEARCH])
    def get(self, request: Request, game: str) -> Response:
        """Events that have applied or reported."""
        return self.paged(selectors.find_events(self.office, self.search))


class EventSanction(OfficeView):
    @endpoint("get_overseen_event", serializers.SanctionSerializer)
    def get(self, request: Request, game: str, address: str) -> Response:
        """Its applications."""
        return self.respond(selectors.sanction_of(self.event()))


class ApplicationAnswer(OfficeView):
    @endpoint(
        "answer_application", serializers.SanctionSerializer, body=serializers.ApplicationAnswerSerializer
    )
    def post(self, request: Request, game: str, address: str) -> Response:
        """Agree or decline."""
        event = self.event()
        caller, given = self.read()
        sanctions.answer_application(caller, event, **given)
        return self.respond(selectors.sanction_of(event))


class Revoke(OfficeView):
    @endpoint("revoke_sanction", serializers.SanctionSerializer, body=serializers.RevokingSerializer)
    def post(self, request: Request, game: str, address: str) -> Response:
        """Revoke the sanction."""
        event = self.event()
        caller, given = self.read()
        sanctions.revoke(caller, event, **given)
        return self.respond(selectors.sanction_of(event))


def _tables_of(event: Event) -> list[Worksheet]:
    if tables := event_report_for_publisher(selectors.sanction_of(event), with_matches=True):
        return tables
    raise Missing(gettext("The organizer has not submitted the report yet."))


class EventReport(OfficeView):
    @endpoint("get_overseen_report", serializers.EventReportSerializer)
    def get(self, request: Request, game: str, address: str) -> Response:
        """An event's report."""
        return self.respond(report_rows(_tables_of(self.event())))


class Spreadsheet(GivesFile, OfficeView):
    @endpoint("get_overseen_spreadsheet", responses=SPREADSHEET)
    def get(self, request: Request, game: str, address: str) -> HttpResponse:
        """The same as an Excel workbook."""
        event = self.event()
        return download_of(event, _tables_of(event))


class Penalties(OfficeView):
    @endpoint("list_reported_penalties", serializers.ReportedPenaltySerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Penalties from a warning up, newest first."""
        return self.paged(selectors.penalties_known_to(self.office), lambda page: penalty_rows(game, page))


class Complaints(OfficeView):
    @endpoint("list_complaints", serializers.ComplaintSerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Complaints, except about events that the reader had a part in running."""
        return self.paged(complaints.complaints_for(self.office, self.user))


class Complaint(OfficeView):
    @endpoint(
        "handle_complaint", serializers.ComplaintSerializer, body=serializers.ComplaintHandlingSerializer
    )
    def put(self, request: Request, game: str, complaint_id: UUID) -> Response:
        """Note what was done, and close it."""
        complaints.handle(*self.acting(), complaint_id, **self.read()[1])
        return self.respond(complaints.complaint_for(self.office, self.user, complaint_id))
