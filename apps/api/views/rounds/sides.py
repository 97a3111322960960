from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import FOR_STAFF
from apps.api.serializers.rounds import sides as serializers
from apps.api.serializers.rounds.rounds import PairedMatchSerializer
from apps.api.serializers.self_service import OwnStateSerializer
from apps.api.views.base import EventView, PlayerView
from apps.api.views.rounds.rounds import table_in
from apps.api.views.self_service import own_state
from apps.events.permissions import Action
from apps.pairings.amendments.sides import choose_side, set_side
from apps.pairings.selectors.side_stats import side_stats_of


class MatchSides(EventView):
    tag = "rounds"

    @endpoint("set_side", PairedMatchSerializer, body=serializers.PlayerSideSerializer)
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        """Swap a table's sides, or choose for the higher seed."""
        event = self.event_with_match(Action.ENTER_RESULT)
        caller, given = self.read()
        set_side(caller, event, match_id, given["player"], given["side"])
        return self.respond(table_in(event, match_id), FOR_STAFF)


class Statistics(EventView):
    tag = "rounds"

    @endpoint("list_statistics", serializers.StageStatisticsSerializer, many=True)
    def get(self, request: Request, slug: str) -> Response:
        """Win rates by side and ways of winning, for each stage."""
        stages = side_stats_of(self.access().event)
        return self.respond(stages)


class OwnSide(PlayerView):
    @endpoint("choose_side", OwnStateSerializer, body=serializers.OwnSideSerializer)
    def put(self, request: Request, token: str, match_id: int) -> Response:
        """Choose your side, as the higher seed in the first match of the cut."""
        caller, event, given = self.act()
        choose_side(caller, event, match_id, given["side"])
        return self.respond(own_state(token))
