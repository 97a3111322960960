from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers import staff as serializers
from apps.api.views.base import EventView
from apps.events.permissions import Action
from apps.events.staff.briefing import briefing_of, write_briefing
from apps.publisher.closing_checklist import checklist_of, tick
from apps.publisher.rules_check import findings_of, override_findings


class _ChecksView(EventView):
    tag = "staff"


class Check(_ChecksView):
    @endpoint("check_floor_rules", serializers.FloorFindingSerializer, many=True)
    def get(self, request: Request, slug: str) -> Response:
        """What the event does against the floor rules. No finding blocks anything."""
        return self.respond(findings_of(self.access(Action.VIEW_LOG).event))


class Overrides(_ChecksView):
    @endpoint(
        "override_findings",
        serializers.FloorFindingSerializer,
        many=True,
        body=serializers.NewFloorOverrideSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        """Go on despite findings, with a reason for the publisher's report."""
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read()
        override_findings(caller, event, given["findings"])
        return self.respond(findings_of(event))


class Briefing(_ChecksView):
    @endpoint("get_briefing", serializers.StaffBriefingSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """The notes for staff."""
        return self.respond(briefing_of(self.access(Action.VIEW_CONSOLE).event))

    @endpoint(
        "write_briefing", serializers.StaffBriefingSerializer, body=serializers.BriefingChangeSerializer
    )
    def patch(self, request: Request, slug: str) -> Response:
        """Change the notes for staff."""
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read()
        version = given.pop("version", None)
        write_briefing(caller, event, given, version)
        return self.get(request, slug)


class Closing(_ChecksView):
    @endpoint("get_closing_checklist", serializers.ClosingItemSerializer, many=True)
    def get(self, request: Request, slug: str) -> Response:
        """The closing checklist."""
        items = checklist_of(self.access(Action.RUN_DESK).event)
        return self.respond(items)

    @endpoint(
        "tick_closing_item",
        serializers.ClosingItemSerializer,
        many=True,
        body=serializers.ClosingTickSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        """Tick an item that is not derived, or take the tick back."""
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read()
        tick(caller, event, given["item"], done=given["done"])
        return self.get(request, slug)
