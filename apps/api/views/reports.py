from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import play as shapes
from apps.api.serializers.entries import CountSerializer
from apps.api.views.base import EventView
from apps.events.permissions import Action
from apps.pairings.reporting import accept_reports
from apps.pairings.selectors.rounds import latest_round, open_matches
from apps.pairings.selectors.tables import views_of

_TAG = extend_schema(tags=["rounds"])


@_TAG
class Reports(EventView):
    @extend_schema(
        operation_id="list_reports",
        summary="Players' reports that are not results yet",
        responses=shapes.ReportsSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access(Action.VIEW_CONSOLE).event
        tables = views_of(event, open_matches(round_)) if (round_ := latest_round(event)) else []
        reported = [table for table in tables if any(side.own.says for side in table.sides)]
        return Response(
            shapes.ReportsSerializer({"revision": event.results_revision, "results": reported}).data
        )


@_TAG
class Accept(EventView):
    @extend_schema(
        operation_id="accept_reports",
        summary="Accept every undisputed report",
        request=shapes.AcceptReportsSerializer,
        responses=CountSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read(shapes.AcceptReportsSerializer)
        return Response({"count": len(accept_reports(caller, event, **given)["accepted"])})
