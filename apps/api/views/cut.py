from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import formats as shapes
from apps.api.serializers.common import ReasonSerializer
from apps.api.serializers.rounds import JobSerializer
from apps.api.views.base import EventView
from apps.api.views.rounds import job_response
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import Missing
from apps.pairings import top_cut
from apps.pairings.selectors.cut import cut_view
from apps.pairings.selectors.stages import stage_of, top_cut_of

_TAG = extend_schema(tags=["top cut"])


def _preview_response(event: Event) -> Response:
    stage, ahead = stage_of(event), top_cut_of(event)
    if ahead is None or stage.is_top_cut:
        raise Missing(gettext("There is no cut ahead."))
    return Response(shapes.CutSerializer(cut_view(event, stage, ahead)).data)


@_TAG
class Cut(EventView):
    @extend_schema(
        operation_id="preview_cut",
        summary="Who would go through now, and why",
        responses=shapes.CutSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return _preview_response(self.access(Action.RUN_ROUNDS).event)

    @extend_schema(
        operation_id="start_top_cut",
        summary="Make the cut and pair its first round",
        request=shapes.StartCutSerializer,
        responses={202: JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read(shapes.StartCutSerializer)
        return job_response(
            event, top_cut.start_top_cut(caller, event, given.pop("seeds", None), **given)["job"], 202
        )


@_TAG
class Lots(EventView):
    @extend_schema(
        operation_id="settle_tie",
        summary="Draw a lot for a tie on the line, or record a physical draw",
        request=shapes.LotSerializer,
        responses=shapes.CutSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.LotSerializer)
        top_cut.settle_tie_by_lot(caller, event, given["players"], drawn_by_hand=given["drawn_by_hand"])
        return _preview_response(event)


@_TAG
class Declines(EventView):
    @extend_schema(
        operation_id="decline_top_cut",
        summary="A player gives up a place in the cut, or takes that back",
        request=shapes.DeclineSerializer,
        responses=shapes.CutSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_PLAYERS).event
        caller, given = self.read(shapes.DeclineSerializer)
        top_cut.decline_top_cut(caller, event, given["player"], declines=given["declines"])
        return _preview_response(event)


@_TAG
class TakeBack(EventView):
    @extend_schema(
        operation_id="take_back_cut",
        summary="Take back a cut in which nobody has played, to replace a player",
        request=ReasonSerializer,
        responses=shapes.CutSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        top_cut.take_back_cut(self.caller_with_reason(), event)
        return _preview_response(event)
