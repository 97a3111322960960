from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import staffing as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import EventView, list_response
from apps.events.briefing import briefing_of, write_briefing
from apps.events.models import Event
from apps.events.permissions import Action
from apps.workflows.closing import checklist_of, tick
from apps.workflows.floor_check import findings_of, override_findings

_TAG = extend_schema(tags=["staff"])


def _findings_response(event: Event) -> Response:
    return list_response(shapes.FloorFindingSerializer, findings_of(event))


@_TAG
class Check(EventView):
    @extend_schema(
        operation_id="check_floor_rules",
        summary="What the event does against the floor rules. No finding blocks anything",
        responses=list_of(shapes.FloorFindingSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        return _findings_response(self.access(Action.VIEW_LOG).event)


@_TAG
class Overrides(EventView):
    @extend_schema(
        operation_id="override_findings",
        summary="Go on despite findings, with a reason for the publisher's report",
        request=shapes.NewFloorOverrideSerializer,
        responses=list_of(shapes.FloorFindingSerializer),
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.NewFloorOverrideSerializer)
        override_findings(caller, event, given["findings"])
        return _findings_response(event)


@_TAG
class Briefing(EventView):
    @extend_schema(
        operation_id="get_briefing", summary="The notes for staff", responses=shapes.StaffBriefingSerializer
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(
            shapes.StaffBriefingSerializer(briefing_of(self.access(Action.VIEW_CONSOLE).event)).data
        )

    @extend_schema(
        operation_id="write_briefing",
        summary="Change the notes for staff",
        request=shapes.BriefingChangeSerializer,
        responses=shapes.StaffBriefingSerializer,
    )
    def patch(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.BriefingChangeSerializer)
        version = given.pop("version", None)
        write_briefing(caller, event, given, version)
        return self.get(request, slug)


@_TAG
class Closing(EventView):
    @extend_schema(
        operation_id="get_closing_checklist",
        summary="The closing checklist",
        responses=list_of(shapes.ClosingItemSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        items = checklist_of(self.access(Action.RUN_DESK).event)
        return list_response(shapes.ClosingItemSerializer, items)

    @extend_schema(
        operation_id="tick_closing_item",
        summary="Tick an item that is not derived, or take the tick back",
        request=shapes.ClosingTickSerializer,
        responses=list_of(shapes.ClosingItemSerializer),
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read(shapes.ClosingTickSerializer)
        tick(caller, event, given["item"], done=given["done"])
        return self.get(request, slug)
