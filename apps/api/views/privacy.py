"""A person gets their data, and has it erased (§8.8)."""

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import privacy as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import PlayerView, View, list_response
from apps.api.views.office import OfficeView
from apps.players.links import entry_with_token
from apps.workflows.privacy import closing, copies, erasing, people

_TAG = extend_schema(tags=["privacy"])
_LINK_TAG = extend_schema(tags=["privacy"], auth=[])


def _copy(data: copies.Data) -> Response:
    return Response(data, headers={"Cache-Control": "no-store"})


@_LINK_TAG
class OwnData(PlayerView):
    @extend_schema(
        operation_id="get_own_data",
        summary="What this event holds about the player",
        responses=shapes.PersonalDataSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        return _copy(copies.copy_for_player(entry_with_token(token)))


@_LINK_TAG
class OwnErasure(PlayerView):
    @extend_schema(
        operation_id="erase_own_data",
        summary="Erase the player from this event, which ends the private link",
        request=shapes.ErasureSerializer,
        responses={204: None},
    )
    def post(self, request: Request, token: str) -> Response:
        caller, event, _ = self.act(shapes.ErasureSerializer)
        erasing.erase_own_entry(caller, event)
        return Response(status=204)


@_TAG
class AccountData(View):
    @extend_schema(
        operation_id="get_account_data",
        summary="Your account, and each event that it played",
        responses=shapes.PersonalDataSerializer,
    )
    def get(self, request: Request) -> Response:
        return _copy(copies.copy_for_account(self.user))


@_TAG
class AccountErasure(View):
    @extend_schema(
        operation_id="close_account",
        summary="Close your account, and erase each event that it played",
        request=shapes.AccountErasureSerializer,
        responses={204: None},
    )
    def post(self, request: Request) -> Response:
        caller, given = self.read(shapes.AccountErasureSerializer)
        closing.close_with_password(caller, self.user, given["password"])
        return Response(status=204)


@_TAG
class People(View):
    @extend_schema(
        operation_id="find_people",
        summary="Find a person's records in the organization's events",
        parameters=[
            OpenApiParameter("q", str, description="A part of a name or reading, or a whole address.")
        ],
        responses=list_of(shapes.FoundPersonSerializer),
    )
    def get(self, request: Request, organization_id: int) -> Response:
        organization = people.organization_for(self.user, organization_id)
        found = people.find_people(organization, self.search)
        return list_response(shapes.FoundPersonSerializer, found)


@_TAG
class PersonData(View):
    @extend_schema(
        operation_id="get_person_data",
        summary="What the organization holds about a person, with the staff's notes",
        responses=shapes.PersonalDataSerializer,
    )
    def get(self, request: Request, organization_id: int, person_id: int) -> Response:
        organization = people.organization_for(self.user, organization_id)
        return _copy(copies.copy_for_organizer(people.people_in(organization, [person_id])))


@_TAG
class Erasures(View):
    @extend_schema(
        operation_id="erase_people",
        summary="Erase a person's records from the organization's events",
        request=shapes.PeopleErasureSerializer,
        responses={204: None},
    )
    def post(self, request: Request, organization_id: int) -> Response:
        organization = people.organization_for(self.user, organization_id)
        caller, given = self.read(shapes.PeopleErasureSerializer)
        erasing.erase_people(caller, organization, given["people"])
        return Response(status=204)


@_TAG
class NumberErasure(OfficeView):
    @extend_schema(
        operation_id="erase_number",
        summary="Erase a player number, with its holder's name and past suspensions",
        request=shapes.ErasureSerializer,
        responses={204: None},
    )
    def post(self, request: Request, game: str, number: str) -> Response:
        self.read(shapes.ErasureSerializer)
        erasing.erase_number(*self.acting(), number)
        return Response(status=204)
