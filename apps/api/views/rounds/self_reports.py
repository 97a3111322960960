from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers import self_service as serializers
from apps.api.serializers.entries import CountSerializer
from apps.api.views.base import EventView
from apps.events.permissions import Action
from apps.pairings.scores.self_reports import accept_reports
from apps.pairings.selectors.rounds import latest_round, open_matches
from apps.pairings.selectors.tables import views_of


class SelfReports(EventView):
    tag = "rounds"

    @endpoint("list_reports", serializers.ReportsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Players' reports that are not results yet."""
        event = self.access(Action.VIEW_CONSOLE).event
        tables = views_of(event, open_matches(round_)) if (round_ := latest_round(event)) else []
        reported = [table for table in tables if any(side.own.says for side in table.sides)]
        return self.respond({"revision": event.results_revision, "results": reported})


class Accept(EventView):
    tag = "rounds"

    @endpoint("accept_reports", CountSerializer, body=serializers.AcceptReportsSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Accept every undisputed report."""
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read()
        return self.respond({"count": len(accept_reports(caller, event, **given)["accepted"])})
