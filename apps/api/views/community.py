from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.views.base import EventView
from apps.workflows.community_export import community_document


@extend_schema(tags=["fairness"])
class CommunityFile(EventView):
    @extend_schema(
        operation_id="get_community_file",
        summary="The results in the JSON of NRTM, Cobra and AlwaysBeRunning; 404 in a game that has none",
        responses=OpenApiTypes.OBJECT,
    )
    def get(self, request: Request, slug: str) -> Response:
        return Response(community_document(self.access().event))
