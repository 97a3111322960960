from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import sides as shapes
from apps.api.serializers.common import list_of
from apps.api.serializers.play import OwnStateSerializer
from apps.api.serializers.rounds import PairedMatchSerializer
from apps.api.views.base import EventView, PlayerView, list_response
from apps.api.views.play import own_response
from apps.api.views.rounds import match_response
from apps.events.permissions import Action
from apps.pairings.selectors.side_stats import side_stats_of
from apps.pairings.side_changes import choose_side, set_side


@extend_schema(tags=["rounds"])
class MatchSides(EventView):
    @extend_schema(
        operation_id="set_side",
        summary="Swap a table's sides, or choose for the higher seed",
        request=shapes.PlayerSideSerializer,
        responses=PairedMatchSerializer,
    )
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event_with_match(Action.ENTER_RESULT)
        caller, given = self.read(shapes.PlayerSideSerializer)
        set_side(caller, event, match_id, given["player"], given["side"])
        return match_response(event, match_id)


@extend_schema(tags=["rounds"])
class Statistics(EventView):
    @extend_schema(
        operation_id="list_statistics",
        summary="Win rates by side and ways of winning, for each stage",
        responses=list_of(shapes.StageStatisticsSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        stages = side_stats_of(self.access().event)
        return list_response(shapes.StageStatisticsSerializer, stages)


@extend_schema(tags=["play"], auth=[])
class OwnSide(PlayerView):
    @extend_schema(
        operation_id="choose_side",
        summary="Choose your side, as the higher seed in the first match of the cut",
        request=shapes.OwnSideSerializer,
        responses=OwnStateSerializer,
    )
    def put(self, request: Request, token: str, match_id: int) -> Response:
        caller, event, given = self.act(shapes.OwnSideSerializer)
        choose_side(caller, event, match_id, given["side"])
        return own_response(token)
