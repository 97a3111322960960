"""Deck checks (§9.7)."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import decks as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import PAGE, EventView
from apps.api.views.decks import STAFF_TAG
from apps.decklists import checks
from apps.decklists.check_selectors import check_in_event, checks_of, minutes_to_offer
from apps.decklists.reading import read_texts
from apps.decklists.selectors import construction_of
from apps.events.models import Event
from apps.events.permissions import Action


def _response(event: Event, check_id: int) -> Response:
    check = check_in_event(event, check_id)
    decks = read_texts(construction_of(event), check.deck_list.texts) if check.deck_list else []
    shown = {"check": check, "decks": decks, "minutes_to_offer": minutes_to_offer(check)}
    return Response(shapes.DeckCheckDetailSerializer(shown).data)


class _CheckView(EventView):
    def event_with_check(self, action: Action = Action.RULE) -> Event:
        event = self.access(action).event
        check_in_event(event, self.kwargs["check_id"])
        return event


@STAFF_TAG
class Checks(EventView):
    @extend_schema(
        operation_id="list_deck_checks",
        summary="Deck checks, newest first",
        parameters=[PAGE],
        responses=list_of(shapes.DeckCheckSerializer, paged=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        found = checks_of(self.access(Action.RULE).event)
        return self.listed(found, shapes.DeckCheckSerializer)

    @extend_schema(
        operation_id="start_deck_check",
        summary="Check a chosen player, or a table drawn by lot",
        request=shapes.NewDeckCheckSerializer,
        responses={201: shapes.StartedDeckChecksSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RULE).event
        caller, given = self.read(shapes.NewDeckCheckSerializer)
        if "player" in given:
            ids = [checks.check_player(caller, event, given["player"])["check"]]
        else:
            ids = checks.check_by_lot(caller, event)["checks"]
        started = checks_of(event).filter(pk__in=ids).order_by("id")
        return Response(shapes.StartedDeckChecksSerializer({"results": started}).data, 201)


@STAFF_TAG
class Check(_CheckView):
    @extend_schema(
        operation_id="get_deck_check",
        summary="A check, with the list sorted for counting",
        responses=shapes.DeckCheckDetailSerializer,
    )
    def get(self, request: Request, slug: str, check_id: int) -> Response:
        return _response(self.event_with_check(), check_id)

    @extend_schema(
        operation_id="call_off_deck_check",
        summary="Call off a check that has no finding yet",
        responses={200: shapes.DeckCheckDetailSerializer},
    )
    def delete(self, request: Request, slug: str, check_id: int) -> Response:
        event = self.event_with_check()
        checks.call_off_check(self.caller(), event, check_id)
        return _response(event, check_id)


@STAFF_TAG
class Finding(_CheckView):
    @extend_schema(
        operation_id="record_deck_finding",
        summary="Record what the check found",
        request=shapes.DeckFindingSerializer,
        responses=shapes.DeckCheckDetailSerializer,
    )
    def post(self, request: Request, slug: str, check_id: int) -> Response:
        event = self.event_with_check()
        caller, given = self.read(shapes.DeckFindingSerializer)
        checks.record_finding(caller, event, check_id, **given)
        return _response(event, check_id)


@STAFF_TAG
class TimeUsed(_CheckView):
    @extend_schema(
        operation_id="offer_deck_check_time",
        summary="Offer the time used as an extension, for the head judge to grant",
        request=shapes.DeckCheckTimeSerializer,
        responses=shapes.DeckCheckDetailSerializer,
    )
    def post(self, request: Request, slug: str, check_id: int) -> Response:
        event = self.event_with_check()
        caller, given = self.read(shapes.DeckCheckTimeSerializer)
        checks.offer_time_used(caller, event, check_id, **given)
        return _response(event, check_id)


@STAFF_TAG
class Settlement(_CheckView):
    @extend_schema(
        operation_id="settle_deck_finding",
        summary="As head judge, mark a finding as dealt with",
        request=shapes.DeckSettlementSerializer,
        responses=shapes.DeckCheckDetailSerializer,
    )
    def post(self, request: Request, slug: str, check_id: int) -> Response:
        event = self.event_with_check(Action.DECIDE)
        caller, given = self.read(shapes.DeckSettlementSerializer)
        checks.settle_finding(caller, event, check_id, **given)
        return _response(event, check_id)
