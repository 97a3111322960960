"""Player numbers, records, suspensions and bans."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Publisher
from apps.accounts.selectors import with_first_member
from apps.api.endpoints import endpoint
from apps.api.serializers import discipline as shapes
from apps.api.serializers.publisher import OrganizationChoiceSerializer
from apps.api.views.office import SEARCH, OfficeView
from apps.reports import discipline, register
from apps.workflows.event_report import penalty_rows
from apps.workflows.history import history_rows


def _record(office: Publisher, record: register.Record) -> dict[str, Any]:
    return record._asdict() | {
        "events": history_rows(list(record.entries[: register.RECORD_LENGTH])),
        "penalties": penalty_rows(office.game, record.penalties[: register.RECORD_LENGTH]),
    }


def _number_record(office: Publisher, registration_id: int) -> dict[str, Any]:
    held = office.registrations.get(pk=registration_id)
    return _record(office, register.record_of_number(office, held))


class Numbers(OfficeView):
    @endpoint("list_player_numbers", shapes.RegistrationSerializer, paged=True, parameters=[SEARCH])
    def get(self, request: Request, game: str) -> Response:
        """Player numbers, by number, name or the account's email."""
        return self.paged(register.find_numbers(self.office, self.search))

    @endpoint(
        "issue_player_number", shapes.PersonRecordSerializer, body=shapes.NumberHolderSerializer, status=201
    )
    def post(self, request: Request, game: str) -> Response:
        """Issue one."""
        issued = register.issue_number(*self.acting(), **self.read()[1])
        return self.respond(_number_record(self.office, issued["registration"]))


class Number(OfficeView):
    @endpoint("get_number_record", shapes.PersonRecordSerializer)
    def get(self, request: Request, game: str, number: str) -> Response:
        """The holder's record across events."""
        return self.respond(_number_record(self.office, register.registration_in(self.office, number).pk))

    @endpoint("correct_number_holder", shapes.PersonRecordSerializer, body=shapes.NumberHolderSerializer)
    def put(self, request: Request, game: str, number: str) -> Response:
        """Correct the holder's name or account."""
        done = register.correct_holder(*self.acting(), number, **self.read()[1])
        return self.respond(_number_record(self.office, done["registration"]))


class Holding(OfficeView):
    @endpoint("take_number_off", shapes.PersonRecordSerializer)
    def delete(self, request: Request, game: str, number: str, person_id: int) -> Response:
        """Take the number off someone else's record."""
        done = register.unnumber_person(*self.acting(), person_id, number)
        return self.respond(_number_record(self.office, done["registration"]))


class People(OfficeView):
    @endpoint("list_unnumbered_people", shapes.KnownPersonSerializer, paged=True, parameters=[SEARCH])
    def get(self, request: Request, game: str) -> Response:
        """People in reports who have no number, by name or the account's email."""
        return self.paged(register.find_unnumbered(self.office, self.search))


class Person(OfficeView):
    @endpoint("get_person_record", shapes.PersonRecordSerializer)
    def get(self, request: Request, game: str, person_id: int) -> Response:
        """The record of someone in a report."""
        person = register.person_known_to(self.office, person_id)
        return self.respond(_record(self.office, register.record_of_person(self.office, person)))

    @endpoint("number_person", shapes.PersonRecordSerializer, body=shapes.GivenNumberSerializer)
    def put(self, request: Request, game: str, person_id: int) -> Response:
        """Give them a player number."""
        done = register.number_person(*self.acting(), person_id, **self.read()[1])
        return self.respond(_number_record(self.office, done["registration"]))


class Suspensions(OfficeView):
    @endpoint("list_suspensions", shapes.SuspensionSerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Suspensions, newest first."""
        return self.paged(register.suspensions_of(self.office))

    @endpoint("suspend", shapes.SuspensionSerializer, body=shapes.NewSuspensionSerializer, status=201)
    def post(self, request: Request, game: str) -> Response:
        """Suspend someone from today."""
        done = discipline.suspend(*self.acting(), **self.read()[1])
        return self.respond(register.suspensions_of(self.office).get(pk=done["suspension"]))


class LiftSuspension(OfficeView):
    @endpoint("lift_suspension", shapes.SuspensionSerializer)
    def post(self, request: Request, game: str, suspension_id: int) -> Response:
        """Lift it."""
        discipline.lift_suspension(*self.acting(), suspension_id)
        return self.respond(register.suspensions_of(self.office).get(pk=suspension_id))


class Organizers(OfficeView):
    @endpoint("list_game_organizers", OrganizationChoiceSerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Organizations that have run this game."""
        return self.paged(with_first_member(discipline.organizers_of(self.office)))


class Bans(OfficeView):
    @endpoint("list_staff_bans", shapes.StaffBanSerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Bans, newest first."""
        return self.paged(discipline.bans_of(self.office))

    @endpoint("ban_from_staff", shapes.StaffBanSerializer, body=shapes.NewStaffBanSerializer, status=201)
    def post(self, request: Request, game: str) -> Response:
        """Ban from organizing or staffing, at once."""
        done = discipline.ban(*self.acting(), **self.read()[1])
        return self.respond(self.office.bans.get(pk=done["ban"]))


class LiftBan(OfficeView):
    @endpoint("lift_staff_ban", shapes.StaffBanSerializer)
    def post(self, request: Request, game: str, ban_id: int) -> Response:
        """Lift it."""
        discipline.lift_ban(*self.acting(), ban_id)
        return self.respond(self.office.bans.get(pk=ban_id))
