from typing import Any

from django.urls import reverse
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.models import User
from apps.api.serializers import staffing as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import EventView, View, list_response
from apps.events import invitations, staff, staff_links
from apps.events.actors import Caller
from apps.events.links import public_address
from apps.events.models import Event, Role, StaffInvitation
from apps.events.permissions import Action
from apps.events.refusals import Invalid
from apps.events.staff_list import DUTIES, known_people, known_person, staff_of
from apps.workflows.organizations import issue_token

_TAG = extend_schema(tags=["staff"])


def _staff_response(event: Event, status: int = 200) -> Response:
    return Response(
        shapes.StaffListingSerializer({"results": staff_of(event), "duties": DUTIES}).data, status
    )


def _link(request: Request, route: str, token: str) -> dict[str, Any]:
    path = reverse(route, args=[token])
    return {
        "token": token,
        "url": base + path if (base := public_address()) else request.build_absolute_uri(path),
    }


def _invitation(request: Request, invitation: StaffInvitation, used: int) -> Any:
    shown = {name: getattr(invitation, name) for name in ("id", "role", "people", "expires_at")}
    shown |= _link(request, "join-staff", staff_links.invitation_token(invitation))
    return shapes.StaffInvitationSerializer(shown | {"used": used}).data


def _joined_response(event: Event, user: User, *, with_token: bool) -> Response:
    secret = issue_token(Caller(user), user, event.slug)[1] if with_token else None
    return Response(shapes.JoinedStaffSerializer({"event": event.slug, "user": user, "secret": secret}).data)


@_TAG
class Staff(EventView):
    @extend_schema(
        operation_id="list_staff",
        summary="The staff, and what each role may do",
        responses=shapes.StaffListingSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return _staff_response(self.access(Action.VIEW_CONSOLE).event)

    @extend_schema(
        operation_id="appoint_staff",
        summary="Give a role to someone that the organization knows",
        request=shapes.NewStaffAppointmentSerializer,
        responses={201: shapes.StaffListingSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.NewStaffAppointmentSerializer)
        staff.appoint(caller, event, known_person(event, given["user"]), given["role"])
        return _staff_response(event, 201)


@_TAG
class KnownPeople(EventView):
    @extend_schema(
        operation_id="list_staff_candidates",
        summary="Who can be given a role with no link",
        responses=list_of(shapes.StaffPersonSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        people = known_people(self.access(Action.MANAGE_EVENT).event)
        return list_response(shapes.StaffPersonSerializer, people)


@_TAG
class Appointment(EventView):
    @extend_schema(
        operation_id="revoke_role",
        summary="Revoke a role at once, with the invitations that its holder knew",
        responses={204: None},
    )
    def delete(self, request: Request, slug: str, role_id: int) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        staff.revoke_role(self.caller(), event, role_id)
        return Response(status=204)


@_TAG
class Invitations(EventView):
    @extend_schema(
        operation_id="list_staff_invitations",
        summary="The invitations that can still be used",
        responses=list_of(shapes.StaffInvitationSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        links = staff_links.open_invitations(self.access(Action.MANAGE_EVENT).event)
        return Response({"results": [_invitation(request, link, link.used) for link in links]})

    @extend_schema(
        operation_id="invite_staff",
        summary="Make an invitation to a role",
        request=shapes.NewStaffInvitationSerializer,
        responses={201: shapes.StaffInvitationSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.NewStaffInvitationSerializer)
        link = staff_links.invitation_in(event, invitations.invite(caller, event, **given)["invitation"])
        return Response(_invitation(request, link, link.roles_given.count()), 201)


@_TAG
class Invitation(EventView):
    @extend_schema(
        operation_id="withdraw_staff_invitation", summary="Withdraw an invitation", responses={204: None}
    )
    def delete(self, request: Request, slug: str, invitation_id: int) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        invitations.withdraw_invitation(self.caller(), event, invitation_id)
        return Response(status=204)


@_TAG
class SignInLinks(EventView):
    @extend_schema(
        operation_id="make_staff_sign_in_link",
        summary="Make a name-only account's way back in, good once and for 30 minutes",
        request=shapes.NewSignInLinkSerializer,
        responses={201: shapes.StaffLinkSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.NewSignInLinkSerializer)
        invitations.make_sign_in_link(caller, event, given["user"])
        account = invitations.name_only_staff(event, given["user"])
        shown = _link(request, "staff-sign-in", staff_links.sign_in_token(account))
        return Response(shapes.StaffLinkSerializer(shown | {"expires_at": account.link_expires_at}).data, 201)


@_TAG
class Join(View):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="get_staff_invitation",
        summary="What an invitation offers",
        responses=shapes.StaffOfferSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        link = staff_links.invitation_with_token(token)
        staff_links.require_open(link)
        shown = {"event": link.event.slug, "event_name": link.event.name, "expires_at": link.expires_at}
        return Response(
            shapes.StaffOfferSerializer(shown | {"role": link.role, "duties": DUTIES[Role(link.role)]}).data
        )

    @extend_schema(
        operation_id="join_staff",
        summary="Take the role: as the token's account, or with a name alone",
        request=shapes.JoinStaffSerializer,
        responses=shapes.JoinedStaffSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        event = staff_links.invitation_with_token(token).event
        given = shapes.JoinStaffSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        if name := given.validated_data.get("name"):
            user = invitations.accept_invitation(token, name, self.request_key)
        elif self.user_if_any:
            user = invitations.accept_invitation(token, self.user)
        else:
            raise Invalid.about("name", gettext("Give your name, or send your token."))
        return _joined_response(event, user, with_token=bool(name))


@_TAG
class SignIn(View):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="use_staff_sign_in_link",
        summary="Spend a sign-in link for a new token. The account's other tokens and sessions end",
        request=None,
        responses=shapes.JoinedStaffSerializer,
        auth=[],
    )
    def post(self, request: Request, token: str) -> Response:
        event = staff_links.account_with_token(token).event
        return _joined_response(event, invitations.use_sign_in_link(token), with_token=True)
