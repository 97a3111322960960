"""Players: entering needs no token, and after that the private link's token is the credential."""

from dataclasses import replace

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import entries as entry_shapes
from apps.api.serializers import play as shapes
from apps.api.serializers.rounds import games_in, score_in
from apps.api.views.base import GuestView, PlayerView, View
from apps.api.views.hall import hall_values
from apps.events import rates
from apps.live import push
from apps.live.board import Board
from apps.live.cards import card_of
from apps.live.lane import stream_path
from apps.live.room import Show
from apps.pairings import arrivals, entering, reporting
from apps.pairings.selectors.door import door_of, entry_window
from apps.pairings.selectors.hall import Viewer
from apps.players import alerts, check_in
from apps.players.desk_list import turnout_of
from apps.players.links import Token, entry_with_token
from apps.players.models import Lottery

_TAG = extend_schema(tags=["play"], auth=[])


def own_response(token: str, status: int = 200) -> Response:
    entry = entry_with_token(token)
    event = entry.event
    shape, blanks = card_of(Board.read(event, only=entry.pk), entry.pk)
    shown = blanks._asdict() | {
        "token": token,
        "event": event.slug,
        "player": entry.pk,
        "phase": shape.phase,
        "way_out": shape.way_out,
        "may_not_watch": shape.may_not_watch,
        "waiting_place": shape.waiting_place,
        "starts_alone": shape.starts_alone,
        "must_check_in": shape.must_check_in,
        "attended": entry.attended_at is not None,
        "match": shape.seating and shape.seating._asdict() | blanks._asdict() | {"id": blanks.match},
        "hall": hall_values(event, Viewer.PHONE),
        "stream": stream_path(event.pk, Show.CARD, token),
        "push_key": push.public_key(),
    }
    return Response(shapes.OwnStateSerializer(shown).data, status)


@_TAG
class Entries(GuestView):
    rate = rates.ENTRIES_FROM_AN_ADDRESS

    @extend_schema(
        operation_id="get_door",
        summary="Whether entry is open, and the lottery's draw",
        responses=entry_shapes.DoorSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.event_for("")
        opens_at, closes_at = entry_window(event)
        shown: dict[str, object] = {"door": door_of(event), "opens_at": opens_at, "closes_at": closes_at}
        shown |= turnout_of(event)._asdict() | {"lottery": Lottery.objects.filter(event=event).first()}
        return Response(entry_shapes.DoorSerializer(shown).data)

    @extend_schema(
        operation_id="enter_event",
        summary="Enter, apply, or join the waiting list",
        request=entry_shapes.NewEntrySerializer,
        responses={201: shapes.OwnStateSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        caller, given = self.read(entry_shapes.NewEntrySerializer)
        event = self.event_for(given.get("code", ""))
        rates.limit_entry(request, event.pk)
        receipt = entering.enter_event(replace(caller, user=self.user_if_any), event, **given)
        return own_response(str(Token.of(event, receipt["entry"], receipt["serial"])), 201)


@_TAG
class Claims(GuestView):
    rate = rates.ENTRIES_FROM_AN_ADDRESS

    @extend_schema(
        operation_id="claim_entry",
        summary="Pick your name at the venue, once",
        request=entry_shapes.ClaimSerializer,
        responses=shapes.OwnStateSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        caller, given = self.read(entry_shapes.ClaimSerializer)
        event = self.event_for(given["code"])
        rates.limit_entry(request, event.pk)
        receipt = arrivals.claim_entry(caller, event, given["code"], given["player"])
        return own_response(str(Token.of(event, receipt["entry"], receipt["serial"])))


@_TAG
class OwnState(PlayerView):
    @extend_schema(
        operation_id="get_own_state",
        summary="Table, opponent and record",
        responses=shapes.OwnStateSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        return own_response(token)


@_TAG
class Report(PlayerView):
    @extend_schema(
        operation_id="report_result",
        summary="Report a result, or confirm the opponent's by reporting the same",
        request=shapes.OwnReportSerializer,
        responses=shapes.OwnStateSerializer,
    )
    def put(self, request: Request, token: str, match_id: int) -> Response:
        caller, event, given = self.act(shapes.OwnReportSerializer)
        reporting.report_result(caller, event, match_id, given["result"], score_in(given), games_in(given))
        return own_response(token)

    @extend_schema(
        operation_id="withdraw_report", summary="Take the report back", responses=shapes.OwnStateSerializer
    )
    def delete(self, request: Request, token: str, match_id: int) -> Response:
        reporting.withdraw_report(*self.act()[:2], match_id)
        return own_response(token)


@_TAG
class CheckIn(PlayerView):
    @extend_schema(
        operation_id="check_in_at_venue",
        summary="Check in with the venue's code",
        request=entry_shapes.CodeSerializer,
        responses=shapes.OwnStateSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(entry_shapes.CodeSerializer)
        arrivals.check_in_at_venue(caller, event, **given)
        return own_response(token)


@_TAG
class Consent(PlayerView):
    @extend_schema(
        operation_id="give_consent",
        summary="Agree to the rules and to the name shown",
        request=shapes.ConsentSerializer,
        responses=shapes.OwnStateSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(shapes.ConsentSerializer)
        entering.give_consent(caller, event, **given)
        return own_response(token)


@_TAG
class Cancel(PlayerView):
    @extend_schema(
        operation_id="cancel_own_entry",
        summary="Cancel the entry",
        request=None,
        responses=shapes.OwnStateSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        entering.cancel_own_entry(*self.act()[:2])
        return own_response(token)


@_TAG
class Drop(PlayerView):
    @extend_schema(
        operation_id="drop_self",
        summary="Drop, where the regulation allows",
        request=None,
        responses=shapes.OwnStateSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        entering.drop_self(*self.act()[:2])
        return own_response(token)


@_TAG
class ComeBack(PlayerView):
    rate = rates.CHANGES_FROM_A_LINK

    @extend_schema(
        operation_id="come_back",
        summary="Come back to a casual event",
        request=None,
        responses=shapes.OwnStateSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        entering.come_back(*self.act()[:2])
        return own_response(token)


@_TAG
class Push(PlayerView):
    rate = rates.CHANGES_FROM_A_LINK

    @extend_schema(
        operation_id="subscribe_to_push",
        summary="Ask for web push",
        request=shapes.SubscriptionSerializer,
        responses=shapes.OwnStateSerializer,
    )
    def put(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(shapes.SubscriptionSerializer)
        alerts.subscribe(caller, event, given["endpoint"], given["keys"])
        return own_response(token)

    @extend_schema(
        operation_id="unsubscribe_from_push", summary="Stop it", responses=shapes.OwnStateSerializer
    )
    def delete(self, request: Request, token: str) -> Response:
        alerts.unsubscribe(*self.act()[:2])
        return own_response(token)


@extend_schema(tags=["play"])
class Keep(PlayerView):
    permission_classes = View.permission_classes  # type: ignore[assignment]

    @extend_schema(
        operation_id="keep_in_account",
        summary="Add this event to your account's history",
        request=None,
        responses=shapes.OwnStateSerializer,
    )
    def post(self, request: Request, token: str) -> Response:
        check_in.keep_in_account(*self.act()[:2], self.user)
        return own_response(token)
