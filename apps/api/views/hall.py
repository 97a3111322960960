from typing import Any

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import hall as shapes
from apps.api.serializers.common import ReasonSerializer
from apps.api.views.base import EventView
from apps.events.links import Code, code_of, replace_codes
from apps.events.models import Event
from apps.events.permissions import Action
from apps.pairings import clock
from apps.pairings.ending import call_off
from apps.pairings.selectors.hall import Viewer, hall_of
from apps.players import announcing

_TAG = extend_schema(tags=["hall"])


def hall_values(event: Event, viewer: Viewer) -> dict[str, Any]:
    return hall_of(event).for_viewer(event, viewer)._asdict() | {"now": timezone.now()}


class _HallView(EventView):
    def hall(self, status: int = 200) -> Response:
        access = self.access()
        viewer = Viewer.STAFF if Action.VIEW_CONSOLE in access.actions else Viewer.PHONE
        return Response(shapes.HallSerializer(hall_values(access.event, viewer)).data, status)


@_TAG
class Hall(_HallView):
    @extend_schema(
        operation_id="get_hall",
        summary="The clock, breaks and announcements",
        responses=shapes.HallSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.hall()


@_TAG
class StartClock(_HallView):
    @extend_schema(
        operation_id="start_clock",
        summary="Start the round's clock, or let it run on",
        request=ReasonSerializer,
        responses=shapes.HallSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        event = self.access(Action.KEEP_TIME).event
        clock.start_clock(self.caller_with_reason(), event, number)
        return self.hall()


@_TAG
class PauseClock(_HallView):
    @extend_schema(
        operation_id="pause_clock",
        summary="Pause it",
        request=ReasonSerializer,
        responses=shapes.HallSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        event = self.access(Action.KEEP_TIME).event
        clock.pause_clock(self.caller_with_reason(), event, number)
        return self.hall()


@_TAG
class CorrectClock(_HallView):
    @extend_schema(
        operation_id="correct_clock",
        summary="Set the time left, within the round's length",
        request=shapes.CorrectClockSerializer,
        responses=shapes.HallSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        event = self.access(Action.KEEP_TIME).event
        caller, given = self.read(shapes.CorrectClockSerializer)
        clock.correct_clock(caller, event, number, **given)
        return self.hall()


@_TAG
class Break(_HallView):
    @extend_schema(
        operation_id="set_break",
        summary="Set the end of a break",
        request=shapes.MomentSerializer,
        responses=shapes.HallSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        event = self.access(Action.KEEP_TIME).event
        caller, given = self.read(shapes.MomentSerializer)
        clock.set_break(caller, event, given["at"])
        return self.hall()


@_TAG
class NextRound(_HallView):
    @extend_schema(
        operation_id="set_next_round_time",
        summary="Set the next round's start",
        request=shapes.MomentSerializer,
        responses=shapes.HallSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        event = self.access(Action.KEEP_TIME).event
        caller, given = self.read(shapes.MomentSerializer)
        clock.set_next_round_time(caller, event, given["at"])
        return self.hall()


@_TAG
class Announcements(_HallView):
    @extend_schema(
        operation_id="announce",
        summary="Make an announcement",
        request=shapes.NewAnnouncementSerializer,
        responses={201: shapes.HallSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.ANNOUNCE).event
        caller, given = self.read(shapes.NewAnnouncementSerializer)
        announcing.announce(caller, event, **given)
        return self.hall(201)


@_TAG
class Announcement(_HallView):
    @extend_schema(operation_id="take_down_announcement", summary="Take one down", responses={204: None})
    def delete(self, request: Request, slug: str, announcement_id: int) -> Response:
        announcing.take_down(self.caller(), self.access(Action.ANNOUNCE).event, announcement_id)
        return Response(status=204)


@_TAG
class Waive(_HallView):
    @extend_schema(
        operation_id="waive_announcement",
        summary="Leave the changed regulation unannounced",
        request=ReasonSerializer,
        responses=shapes.HallSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        announcing.waive_announcement(self.caller_with_reason(), event)
        return self.hall()


@_TAG
class CallOff(_HallView):
    @extend_schema(
        operation_id="call_off_event",
        summary="Call off the event. `reopen/` takes that back",
        request=shapes.CallOffSerializer,
        responses=shapes.HallSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.CallOffSerializer)
        call_off(caller, event, **given)
        return self.hall()


@_TAG
class Codes(EventView):
    @extend_schema(
        operation_id="get_codes", summary="The codes in the venue's links", responses=shapes.CodesSerializer
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access(Action.VIEW_CONSOLE).event
        return Response({kind.value: code_of(event, kind) for kind in Code})

    @extend_schema(
        operation_id="replace_codes",
        summary="Replace all three",
        request=ReasonSerializer,
        responses=shapes.CodesSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        replace_codes(self.caller_with_reason(), event)
        return self.get(request, slug)
