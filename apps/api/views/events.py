from collections.abc import Sequence

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.parsers import BytesParser, EventFileParser, ResultsFileParser
from apps.api.serializers import events as shapes
from apps.api.serializers.common import ReasonSerializer, list_of
from apps.api.views.base import PAGE, EventView, View
from apps.events.permissions import Action
from apps.events.refusals import refusing_bad_values
from apps.events.selectors import (
    access_to,
    coming_events,
    events_staffed_by,
    events_visible_to,
    organization_to_use,
)
from apps.pairings.ending import finish_event, reopen_event
from apps.pairings.event_settings import SettingRows
from apps.pairings.presets import LAST_TIME, last_event_of, rows_for
from apps.pairings.selectors.progress import progress_of
from apps.pairings.setup import change_settings, create_event
from apps.pairings.wording import describe_estimate
from apps.prizes.repeating import repeat_event
from apps.workflows.opening_files import open_file

_TAG = extend_schema(tags=["events"])


def _event_response(request: Request, slug: str, status: int = 200, remarks: Sequence[str] = ()) -> Response:
    event = access_to(slug, request.user).event
    shown = SettingRows.of(event).values() | shapes.EventSummarySerializer(event).data
    shown |= {
        "revision": event.notice_revision,
        "warnings": [*event.regulation.warnings, *remarks],
        "table_ranges": event.table_ranges,
        "feature_tables": event.feature_tables,
    }
    return Response(shapes.EventSerializer(shown).data, status)


@_TAG
class Events(EventView):
    @extend_schema(
        operation_id="list_events",
        summary="Public events and your own, newest first",
        parameters=[
            PAGE,
            OpenApiParameter("mine", bool, description="Only those that you staff."),
            OpenApiParameter("coming", bool, description="Only public ones still to come, soonest first."),
        ],
        responses=list_of(shapes.EventSummarySerializer, paged=True),
    )
    def get(self, request: Request) -> Response:
        events = coming_events() if self.flag("coming") else events_visible_to(request.user)
        if self.flag("mine"):
            events = events_staffed_by(self.user) if request.user.is_authenticated else events.none()
        return self.listed(events, shapes.EventSummarySerializer)

    @extend_schema(
        operation_id="create_event",
        summary="Create an event",
        request=shapes.NewEventSerializer,
        responses={201: shapes.EventSerializer},
    )
    def post(self, request: Request) -> Response:
        caller, values = self.read(shapes.NewEventSerializer)
        organization = organization_to_use(self.user)
        last = last_event_of(organization) if values.get("preset") == LAST_TIME else None
        if like := values.pop("like", None) or (last and last.slug):
            receipt = repeat_event(caller, organization, like, values)
        else:
            receipt = create_event(caller, organization, values)
        return _event_response(request, receipt["slug"], 201)


@_TAG
class Estimates(View):
    @extend_schema(
        operation_id="estimate_event",
        summary="How many rounds and minutes a plan takes. Nothing is saved",
        request=shapes.PlanSerializer,
        responses=shapes.EstimateSerializer,
    )
    def post(self, request: Request) -> Response:
        _, values = self.read(shapes.PlanSerializer)
        players = values.pop("players")
        values.pop("slug", None)
        with refusing_bad_values():
            rows = rows_for(organization_to_use(self.user), values)
        rows.check(players)
        rounds, minutes = (estimate := rows.plan(players).estimate(players)) or (None, None)
        return Response({"rounds": rounds, "minutes": minutes, "text": describe_estimate(estimate, players)})


@_TAG
class Imports(View):
    parser_classes = [ResultsFileParser, EventFileParser, BytesParser]

    @extend_schema(
        operation_id="import_event",
        summary="Create an event from an event file or a results file",
        parameters=[OpenApiParameter("slug", str)],
        request={
            ResultsFileParser.media_type: OpenApiTypes.OBJECT,
            EventFileParser.media_type: OpenApiTypes.BINARY,
        },
        responses={201: shapes.EventSerializer},
    )
    def post(self, request: Request) -> Response:
        content, slug = self.uploaded, request.query_params.get("slug")
        opened = open_file(
            self.caller(), organization_to_use(self.user), content, slug=slug, fallback_name="Imported event"
        )
        return _event_response(request, opened.slug, 201, opened.remarks)


@_TAG
class Event(EventView):
    @extend_schema(
        operation_id="get_event", summary="An event and its regulation", responses=shapes.EventSerializer
    )
    def get(self, request: Request, slug: str) -> Response:
        return _event_response(request, slug)

    @extend_schema(
        operation_id="change_event",
        summary="Change settings",
        request=shapes.EventChangeSerializer,
        responses=shapes.EventSerializer,
    )
    def patch(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, values = self.read(shapes.EventChangeSerializer)
        revision = values.pop("revision", None)
        change_settings(caller, event, values, revision)
        return _event_response(request, slug)


@_TAG
class Progress(EventView):
    @extend_schema(
        operation_id="get_progress",
        summary="The next step, and what blocks it",
        responses=shapes.ProgressSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(shapes.ProgressSerializer(progress_of(self.access(Action.VIEW_CONSOLE).event)).data)


@_TAG
class Finish(EventView):
    @extend_schema(
        operation_id="finish_event",
        summary="End the event",
        request=shapes.FinishSerializer,
        responses=shapes.EventSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.FinishSerializer)
        finish_event(caller, event, **given)
        return _event_response(request, slug)


@_TAG
class Reopen(EventView):
    @extend_schema(
        operation_id="reopen_event",
        summary="Take back the end of the event",
        request=ReasonSerializer,
        responses=shapes.EventSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        reopen_event(self.caller_with_reason(), event)
        return _event_response(request, slug)
