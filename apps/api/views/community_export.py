from drf_spectacular.types import OpenApiTypes
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.views.base import EventView
from apps.exchange.community_export import community_document


class CommunityFile(EventView):
    tag = "fairness"

    @endpoint("get_community_file", responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str) -> Response:
        """The results in the JSON of NRTM, Cobra and AlwaysBeRunning; 404 in a game that has none."""
        return Response(community_document(self.access().event))
