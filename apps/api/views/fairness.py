from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers.fairness import FairnessSerializer
from apps.api.views.base import EventView
from apps.pairings.selectors.fairness import fairness_of
from apps.workflows.exporting import results_document

_TAG = extend_schema(tags=["fairness"])


@_TAG
class Fairness(EventView):
    @extend_schema(
        operation_id="get_fairness",
        summary="Every seed, redraw and change of the published rounds, and every lot",
        responses=FairnessSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(FairnessSerializer(fairness_of(self.access().event)).data)


@_TAG
class ResultsFile(EventView):
    @extend_schema(
        operation_id="get_results_file",
        summary="The closed rounds as a results file, for `torikumi verify`",
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(results_document(self.access().event))
