from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import ReasonSerializer
from apps.api.serializers.rounds import manual_pairing as serializers
from apps.api.serializers.rounds.rounds import RoundSerializer, result_in
from apps.api.views.base import EventView
from apps.api.views.rounds.rounds import round_response
from apps.events.permissions import Action
from apps.pairings.amendments import manual_pairing
from apps.pairings.amendments.manual_rounds import TypedMatch, read_typed_round, type_round
from apps.pairings.selectors.seating import awarded_byes_of

_NEEDS_REASON = "Without a `reason`, the `needs_reason` error names the pairing rules that this bends."


def _typed_match(given: dict[str, Any]) -> TypedMatch:
    players = (given["a"],) if given.get("b") is None else (given["a"], given["b"])
    return TypedMatch(players, *result_in(given))


class _ManualView(EventView):
    tag = "by hand"


class Rearrange(_ManualView):
    @endpoint(
        "rearrange_round",
        RoundSerializer,
        body=serializers.RearrangementSerializer,
        description=_NEEDS_REASON,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Break some tables and make others."""
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read()
        manual_pairing.rearrange(caller, access.event, number, given["breaks"], given["makes"])
        return round_response(access, number)


class Swap(_ManualView):
    @endpoint("swap_players", RoundSerializer, body=serializers.SwapSerializer, description=_NEEDS_REASON)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Swap two players. Two who have no opponent meet instead."""
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read()
        manual_pairing.swap_players(caller, access.event, number, given["a"], given["b"], given.get("seen"))
        return round_response(access, number)


class TypeRound(_ManualView):
    @endpoint("type_round", RoundSerializer, body=serializers.TypedRoundSerializer, description=_NEEDS_REASON)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Close the running round and publish this one as given, with any results."""
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read()
        if "text" in given:
            matches = read_typed_round(access.event, given["text"])
        else:
            matches = [_typed_match(match) for match in given["matches"]]
        type_round(caller, access.event, number, matches)
        return round_response(access, number)


class Byes(_ManualView):
    @endpoint("list_awarded_byes", serializers.AwardedByeSerializer, many=True)
    def get(self, request: Request, slug: str) -> Response:
        """Byes that were awarded ahead."""
        return self.respond(awarded_byes_of(self.access(Action.RUN_ROUNDS).event))


class Bye(_ManualView):
    @endpoint("award_bye", serializers.AwardedByeSerializer, many=True, body=ReasonSerializer)
    def put(self, request: Request, slug: str, player_id: int, number: int) -> Response:
        """Award a bye in a round that is still to be published."""
        event = self.event_with_player(Action.MANAGE_EVENT)
        manual_pairing.award_bye(self.caller_with_reason(), event, player_id, number)
        return self.respond(awarded_byes_of(event))

    @endpoint("take_back_bye", serializers.AwardedByeSerializer, many=True)
    def delete(self, request: Request, slug: str, player_id: int, number: int) -> Response:
        """Take an awarded bye back."""
        event = self.access(Action.MANAGE_EVENT).event
        manual_pairing.award_bye(self.caller(), event, player_id, number, awarded=False)
        return self.respond(awarded_byes_of(event))
