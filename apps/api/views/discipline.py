"""Player numbers, records, suspensions and bans."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Publisher
from apps.accounts.selectors import with_first_member
from apps.api.serializers import discipline as shapes
from apps.api.serializers.common import list_of
from apps.api.serializers.publisher import OrganizationChoiceSerializer
from apps.api.views.base import PAGE
from apps.api.views.office import SEARCH, OfficeView
from apps.api.views.sanctions import TAG
from apps.reports import discipline, register
from apps.workflows.event_report import penalty_rows
from apps.workflows.history import history_rows


def _record_response(office: Publisher, record: register.Record, status: int = 200) -> Response:
    shown = record._asdict() | {
        "events": history_rows(list(record.entries[: register.RECORD_LENGTH])),
        "penalties": penalty_rows(office.game, record.penalties[: register.RECORD_LENGTH]),
    }
    return Response(shapes.PersonRecordSerializer(shown).data, status)


def _number_response(office: Publisher, registration_id: int, status: int = 200) -> Response:
    held = office.registrations.get(pk=registration_id)
    return _record_response(office, register.record_of_number(office, held), status)


@TAG
class Numbers(OfficeView):
    @extend_schema(
        operation_id="list_player_numbers",
        summary="Player numbers, by number, name or the account's email",
        parameters=[SEARCH, PAGE],
        responses=list_of(shapes.RegistrationSerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.listed(register.find_numbers(self.office, self.search), shapes.RegistrationSerializer)

    @extend_schema(
        operation_id="issue_player_number",
        summary="Issue one",
        request=shapes.NumberHolderSerializer,
        responses={201: shapes.PersonRecordSerializer},
    )
    def post(self, request: Request, game: str) -> Response:
        issued = register.issue_number(*self.acting(), **self.read(shapes.NumberHolderSerializer)[1])
        return _number_response(self.office, issued["registration"], 201)


@TAG
class Number(OfficeView):
    @extend_schema(
        operation_id="get_number_record",
        summary="The holder's record across events",
        responses=shapes.PersonRecordSerializer,
    )
    def get(self, request: Request, game: str, number: str) -> Response:
        return _number_response(self.office, register.registration_in(self.office, number).pk)

    @extend_schema(
        operation_id="correct_number_holder",
        summary="Correct the holder's name or account",
        request=shapes.NumberHolderSerializer,
        responses=shapes.PersonRecordSerializer,
    )
    def put(self, request: Request, game: str, number: str) -> Response:
        done = register.correct_holder(*self.acting(), number, **self.read(shapes.NumberHolderSerializer)[1])
        return _number_response(self.office, done["registration"])


@TAG
class Holding(OfficeView):
    @extend_schema(
        operation_id="take_number_off",
        summary="Take the number off someone else's record",
        responses={200: shapes.PersonRecordSerializer},
    )
    def delete(self, request: Request, game: str, number: str, person_id: int) -> Response:
        return _number_response(
            self.office, register.unnumber_person(*self.acting(), person_id, number)["registration"]
        )


@TAG
class People(OfficeView):
    @extend_schema(
        operation_id="list_unnumbered_people",
        summary="People in reports who have no number, by name or the account's email",
        parameters=[SEARCH, PAGE],
        responses=list_of(shapes.KnownPersonSerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.listed(register.find_unnumbered(self.office, self.search), shapes.KnownPersonSerializer)


@TAG
class Person(OfficeView):
    @extend_schema(
        operation_id="get_person_record",
        summary="The record of someone in a report",
        responses=shapes.PersonRecordSerializer,
    )
    def get(self, request: Request, game: str, person_id: int) -> Response:
        person = register.person_known_to(self.office, person_id)
        return _record_response(self.office, register.record_of_person(self.office, person))

    @extend_schema(
        operation_id="number_person",
        summary="Give them a player number",
        request=shapes.GivenNumberSerializer,
        responses=shapes.PersonRecordSerializer,
    )
    def put(self, request: Request, game: str, person_id: int) -> Response:
        done = register.number_person(*self.acting(), person_id, **self.read(shapes.GivenNumberSerializer)[1])
        return _number_response(self.office, done["registration"])


@TAG
class Suspensions(OfficeView):
    @extend_schema(
        operation_id="list_suspensions",
        summary="Suspensions, newest first",
        parameters=[PAGE],
        responses=list_of(shapes.SuspensionSerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.listed(register.suspensions_of(self.office), shapes.SuspensionSerializer)

    @extend_schema(
        operation_id="suspend",
        summary="Suspend someone from today",
        request=shapes.NewSuspensionSerializer,
        responses={201: shapes.SuspensionSerializer},
    )
    def post(self, request: Request, game: str) -> Response:
        done = discipline.suspend(*self.acting(), **self.read(shapes.NewSuspensionSerializer)[1])
        return Response(
            shapes.SuspensionSerializer(register.suspensions_of(self.office).get(pk=done["suspension"])).data,
            201,
        )


@TAG
class LiftSuspension(OfficeView):
    @extend_schema(
        operation_id="lift_suspension", summary="Lift it", request=None, responses=shapes.SuspensionSerializer
    )
    def post(self, request: Request, game: str, suspension_id: int) -> Response:
        discipline.lift_suspension(*self.acting(), suspension_id)
        return Response(
            shapes.SuspensionSerializer(register.suspensions_of(self.office).get(pk=suspension_id)).data
        )


@TAG
class Organizers(OfficeView):
    @extend_schema(
        operation_id="list_game_organizers",
        summary="Organizations that have run this game",
        parameters=[PAGE],
        responses=list_of(OrganizationChoiceSerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.listed(
            with_first_member(discipline.organizers_of(self.office)), OrganizationChoiceSerializer
        )


@TAG
class Bans(OfficeView):
    @extend_schema(
        operation_id="list_staff_bans",
        summary="Bans, newest first",
        parameters=[PAGE],
        responses=list_of(shapes.StaffBanSerializer, paged=True),
    )
    def get(self, request: Request, game: str) -> Response:
        return self.listed(discipline.bans_of(self.office), shapes.StaffBanSerializer)

    @extend_schema(
        operation_id="ban_from_staff",
        summary="Ban from organizing or staffing, at once",
        request=shapes.NewStaffBanSerializer,
        responses={201: shapes.StaffBanSerializer},
    )
    def post(self, request: Request, game: str) -> Response:
        done = discipline.ban(*self.acting(), **self.read(shapes.NewStaffBanSerializer)[1])
        return Response(shapes.StaffBanSerializer(self.office.bans.get(pk=done["ban"])).data, 201)


@TAG
class LiftBan(OfficeView):
    @extend_schema(
        operation_id="lift_staff_ban", summary="Lift it", request=None, responses=shapes.StaffBanSerializer
    )
    def post(self, request: Request, game: str, ban_id: int) -> Response:
        discipline.lift_ban(*self.acting(), ban_id)
        return Response(shapes.StaffBanSerializer(self.office.bans.get(pk=ban_id)).data)
