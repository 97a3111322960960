"""Player numbers, records, suspensions and bans."""

from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import Publisher
from apps.accounts.selectors import with_first_member
from apps.api.endpoints import endpoint
from apps.api.serializers.publisher import discipline as serializers
from apps.api.serializers.publisher.office import OrganizationChoiceSerializer
from apps.api.views.publisher.office import SEARCH, OfficeView
from apps.privacy.account_history import history_rows
from apps.publisher import discipline, player_numbers
from apps.publisher.event_report import penalty_rows


def _record(office: Publisher, record: player_numbers.Record) -> dict[str, Any]:
    return record._asdict() | {
        "events": history_rows(list(record.entries[: player_numbers.RECORD_LENGTH])),
        "penalties": penalty_rows(office.game, record.penalties[: player_numbers.RECORD_LENGTH]),
    }


def _number_record(office: Publisher, registration_id: int) -> dict[str, Any]:
    held = office.registrations.get(pk=registration_id)
    return _record(office, player_numbers.record_of_number(office, held))


class Numbers(OfficeView):
    @endpoint("list_player_numbers", serializers.RegistrationSerializer, paged=True, parameters=[SEARCH])
    def get(self, request: Request, game: str) -> Response:
        """Player numbers, by number, name or the account's email."""
        return self.paged(player_numbers.find_numbers(self.office, self.search))

    @endpoint(
        "issue_player_number",
        serializers.PersonRecordSerializer,
        body=serializers.NumberHolderSerializer,
        status=201,
    )
    def post(self, request: Request, game: str) -> Response:
        """Issue one."""
        issued = player_numbers.issue_number(*self.acting(), **self.read()[1])
        return self.respond(_number_record(self.office, issued["registration"]))


class Number(OfficeView):
    @endpoint("get_number_record", serializers.PersonRecordSerializer)
    def get(self, request: Request, game: str, number: str) -> Response:
        """The holder's record across events."""
        return self.respond(
            _number_record(self.office, player_numbers.registration_in(self.office, number).pk)
        )

    @endpoint(
        "correct_number_holder", serializers.PersonRecordSerializer, body=serializers.NumberHolderSerializer
    )
    def put(self, request: Request, game: str, number: str) -> Response:
        """Correct the holder's name or account."""
        done = player_numbers.correct_holder(*self.acting(), number, **self.read()[1])
        return self.respond(_number_record(self.office, done["registration"]))


class NumberHolder(OfficeView):
    @endpoint("take_number_off", serializers.PersonRecordSerializer)
    def delete(self, request: Request, game: str, number: str, person_id: int) -> Response:
        """Take the number off someone else's record."""
        done = player_numbers.unnumber_person(*self.acting(), person_id, number)
        return self.respond(_number_record(self.office, done["registration"]))


class People(OfficeView):
    @endpoint("list_unnumbered_people", serializers.KnownPersonSerializer, paged=True, parameters=[SEARCH])
    def get(self, request: Request, game: str) -> Response:
        """People in reports who have no number, by name or the account's email."""
        return self.paged(player_numbers.find_unnumbered(self.office, self.search))


class Person(OfficeView):
    @endpoint("get_person_record", serializers.PersonRecordSerializer)
    def get(self, request: Request, game: str, person_id: int) -> Response:
        """The record of someone in a report."""
        person = player_numbers.person_known_to(self.office, person_id)
        return self.respond(_record(self.office, player_numbers.record_of_person(self.office, person)))

    @endpoint("number_person", serializers.PersonRecordSerializer, body=serializers.GivenNumberSerializer)
    def put(self, request: Request, game: str, person_id: int) -> Response:
        """Give them a player number."""
        done = player_numbers.number_person(*self.acting(), person_id, **self.read()[1])
        return self.respond(_number_record(self.office, done["registration"]))


class Suspensions(OfficeView):
    @endpoint("list_suspensions", serializers.SuspensionSerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Suspensions, newest first."""
        return self.paged(player_numbers.suspensions_of(self.office))

    @endpoint(
        "suspend", serializers.SuspensionSerializer, body=serializers.NewSuspensionSerializer, status=201
    )
    def post(self, request: Request, game: str) -> Response:
        """Suspend someone from today."""
        done = discipline.suspend(*self.acting(), **self.read()[1])
        return self.respond(player_numbers.suspensions_of(self.office).get(pk=done["suspension"]))


class LiftSuspension(OfficeView):
    @endpoint("lift_suspension", serializers.SuspensionSerializer)
    def post(self, request: Request, game: str, suspension_id: int) -> Response:
        """Lift it."""
        discipline.lift_suspension(*self.acting(), suspension_id)
        return self.respond(player_numbers.suspensions_of(self.office).get(pk=suspension_id))


class Organizers(OfficeView):
    @endpoint("list_game_organizers", OrganizationChoiceSerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Organizations that have run this game."""
        return self.paged(with_first_member(discipline.organizers_of(self.office)))


class Bans(OfficeView):
    @endpoint("list_staff_bans", serializers.StaffBanSerializer, paged=True)
    def get(self, request: Request, game: str) -> Response:
        """Bans, newest first."""
        return self.paged(discipline.bans_of(self.office))

    @endpoint(
        "ban_from_staff", serializers.StaffBanSerializer, body=serializers.NewStaffBanSerializer, status=201
    )
    def post(self, request: Request, game: str) -> Response:
        """Ban from organizing or staffing, at once."""
        done = discipline.ban(*self.acting(), **self.read()[1])
        return self.respond(self.office.bans.get(pk=done["ban"]))


class LiftBan(OfficeView):
    @endpoint("lift_staff_ban", serializers.StaffBanSerializer)
    def post(self, request: Request, game: str, ban_id: int) -> Response:
        """Lift it."""
        discipline.lift_ban(*self.acting(), ban_id)
        return self.respond(self.office.bans.get(pk=ban_id))
