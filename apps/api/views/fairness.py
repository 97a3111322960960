from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.fairness import FairnessSerializer
from apps.api.views.base import EventView
from apps.exchange.results_export import results_document
from apps.pairings.selectors.fairness import fairness_of


class Fairness(EventView):
    tag = "fairness"

    @endpoint("get_fairness", FairnessSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Every seed, redraw and change of the published rounds, and every lot."""
        return self.respond(fairness_of(self.access().event))


class ResultsFile(EventView):
    tag = "fairness"

    @endpoint("get_results_file", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> Response:
        """The closed rounds as a results file, for `torikumi verify`."""
        return Response(results_document(self.access().event))
