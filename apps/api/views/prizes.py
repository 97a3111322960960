from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers import prizes as serializers
from apps.api.serializers.common import ReasonSerializer
from apps.api.views.base import EventView, PlayerView
from apps.events.models import Event
from apps.events.permissions import Action
from apps.players.private_links import entry_with_token
from apps.prizes import handovers, services
from apps.prizes.models import PrizeLot
from apps.prizes.selectors import prize_in, prizes_of
from apps.prizes.winners import PrizeState, prize_states, prizes_won


class _PrizeView(EventView):
    tag = "prizes"

    def event_with_prize(self, action: Action) -> Event:
        """A prize that is not there is a 404, whatever the body holds."""
        event = self.access(action).event
        prize_in(event, self.kwargs["prize_id"])
        return event


def _prize_state(event: Event, prize_id: int) -> PrizeState:
    (state,) = prize_states(event, [prize_in(event, prize_id)])
    return state


class Prizes(_PrizeView):
    @endpoint("list_prizes", serializers.PrizeSummarySerializer, many=True)
    def get(self, request: Request, slug: str) -> Response:
        """The prizes, with what was handed over and what is left."""
        states = prize_states(self.access(Action.RUN_DESK).event)
        return self.respond(states)

    @endpoint("add_prize", serializers.PrizeDetailSerializer, body=serializers.NewPrizeSerializer, status=201)
    def post(self, request: Request, slug: str) -> Response:
        """Add a prize."""
        event = self.access(Action.MANAGE_EVENT).event
        caller, terms = self.read()
        basis, draw = terms.pop("basis"), terms.pop("draw")
        receipt = services.add_prize(caller, event, basis, terms, draw=draw)
        return self.respond(_prize_state(event, receipt["prize"]))


class OnePrize(_PrizeView):
    @endpoint("get_prize", serializers.PrizeDetailSerializer)
    def get(self, request: Request, slug: str, prize_id: int) -> Response:
        """A prize and its winners."""
        return self.respond(_prize_state(self.access(Action.RUN_DESK).event, prize_id))

    @endpoint("change_prize", serializers.PrizeDetailSerializer, body=serializers.PrizeChangeSerializer)
    def patch(self, request: Request, slug: str, prize_id: int) -> Response:
        """Change a prize's name or terms."""
        event = self.event_with_prize(Action.MANAGE_EVENT)
        caller, terms = self.read()
        seen = terms.pop("seen", None)
        services.change_prize(caller, event, prize_id, terms, seen)
        return self.respond(_prize_state(event, prize_id))

    @endpoint("remove_prize")
    def delete(self, request: Request, slug: str, prize_id: int) -> Response:
        """Remove a prize that is neither drawn nor handed over."""
        event = self.access(Action.MANAGE_EVENT).event
        services.remove_prize(self.caller(), event, prize_id)
        return Response(status=204)


class Lot(_PrizeView):
    @endpoint("draw_prize", serializers.PrizeDetailSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, prize_id: int) -> Response:
        """Draw a prize's lot. Asking again gives the same lot."""
        event = self.event_with_prize(Action.MANAGE_EVENT)
        services.draw_prize(self.caller_with_reason(), event, prize_id)
        return self.respond(_prize_state(event, prize_id))


class Ties(_PrizeView):
    @endpoint(
        "settle_prize_tie",
        serializers.PrizeLotSerializer,
        body=serializers.SettlePrizeTieSerializer,
        status=201,
    )
    def post(self, request: Request, slug: str) -> Response:
        """Order the players of a shared rank by lot, once for every prize."""
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read()
        receipt = services.settle_shared_rank(
            caller, event, given["players"], drawn_by_hand=given["drawn_by_hand"]
        )
        return self.respond(PrizeLot.objects.get(pk=receipt["lot"]))


class Handovers(_PrizeView):
    @endpoint("hand_prize_to_all", serializers.PrizeDetailSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, prize_id: int) -> Response:
        """Hand a prize to everyone who is due it and has not had it."""
        event = self.event_with_prize(Action.RUN_DESK)
        handovers.hand_over_to_all(self.caller_with_reason(), event, prize_id)
        return self.respond(_prize_state(event, prize_id))


class Handover(_PrizeView):
    @endpoint("hand_prize_over", serializers.PrizeSummarySerializer, body=serializers.NewHandoverSerializer)
    def put(self, request: Request, slug: str, prize_id: int, player_id: int) -> Response:
        """Hand a prize to one player, or pass over a winner of its lot."""
        event = self.event_with_prize(Action.RUN_DESK)
        caller, given = self.read()
        command = handovers.pass_over if given["passed_over"] else handovers.hand_over
        command(caller, event, prize_id, player_id)
        return self.respond(_prize_state(event, prize_id))

    @endpoint("take_prize_back")
    def delete(self, request: Request, slug: str, prize_id: int, player_id: int) -> Response:
        """Undo a handing over or a passing over."""
        event = self.event_with_prize(Action.RUN_DESK)
        handovers.take_back(self.caller(), event, prize_id, player_id)
        return Response(status=204)


class OwnPrizes(PlayerView):
    @endpoint("list_own_prizes", serializers.OwnPrizeSerializer, many=True)
    def get(self, request: Request, token: str) -> Response:
        """The event's prizes, and which of them the player has won."""
        entry = entry_with_token(token)
        won = dict(prizes_won(entry.event, entry.pk))
        rows = [{"prize": p, "is_won": p in won, "received": won.get(p, 0)} for p in prizes_of(entry.event)]
        return self.respond(rows)
