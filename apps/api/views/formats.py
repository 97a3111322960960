from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import formats as shapes
from apps.api.serializers.common import list_of
from apps.api.serializers.rounds import PairedMatchSerializer
from apps.api.views.base import EventView, list_response
from apps.api.views.rounds import match_response
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import Missing
from apps.pairings.floor import open_floor, start_match
from apps.pairings.seeding import set_seeds
from apps.pairings.selectors.brackets import bracket_of, public_knockout
from apps.pairings.selectors.floor import floor_of
from apps.pairings.selectors.stages import first_stage, lineup_of

_TAG = extend_schema(tags=["formats"])


def _lineup_response(event: Event) -> Response:
    places = [
        {"player": entry_id, "group": group, "seed": seed}
        for group, seeds in enumerate(lineup_of(first_stage(event)), start=1)
        for entry_id, seed in seeds.items()
    ]
    return Response({"results": places})


@_TAG
class Seeding(EventView):
    @extend_schema(
        operation_id="get_seeding",
        summary="Each player's group and seed in the first stage",
        responses=list_of(shapes.PlaceSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        return _lineup_response(self.access(Action.RUN_ROUNDS).event)

    @extend_schema(
        operation_id="set_seeding",
        summary="Set seeds, before round 1",
        request=shapes.NewSeedsSerializer,
        responses=list_of(shapes.PlaceSerializer),
    )
    def put(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.NewSeedsSerializer)
        set_seeds(caller, event, {item["player"]: item["seed"] for item in given["seeds"]})
        return _lineup_response(event)


@_TAG
class Bracket(EventView):
    @extend_schema(
        operation_id="get_bracket",
        summary="The knockout's boxes. Empty until its first round is published",
        responses=list_of(shapes.BoxSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access().event
        boxes = bracket_of(event, stage)[0] if (stage := public_knockout(event)) else []
        return list_response(shapes.BoxSerializer, boxes)


@_TAG
class Floor(EventView):
    @extend_schema(
        operation_id="get_floor",
        summary="A meetup's tables and queue, while they are open",
        responses=shapes.FloorSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access().event
        if (round_ := open_floor(event)) is None:
            raise Missing(gettext("This event has no tables that run by themselves now."))
        return Response(shapes.FloorSerializer(floor_of(event, round_)).data)


@_TAG
class Matches(EventView):
    @extend_schema(
        operation_id="start_match",
        summary="Start a match in free play",
        request=shapes.NewMatchSerializer,
        responses={201: PairedMatchSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read(shapes.NewMatchSerializer)
        response = match_response(event, start_match(caller, event, given["a"], given["b"])["match"])
        response.status_code = 201
        return response
