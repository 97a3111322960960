from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import slips as shapes
from apps.api.serializers.common import FOR_STAFF
from apps.api.serializers.rounds import games_in, result_in
from apps.api.views.base import EventView
from apps.events.gate import Receipt
from apps.events.models import Event
from apps.events.permissions import Action
from apps.pairings.selectors.tables import match_in, table_of
from apps.pairings.slips import enter_as_read, enter_slip, mark_no_show, read_slip

_TAG = extend_schema(tags=["rounds"])


def _slip_response(event: Event, match_id: int, receipt: Receipt | None) -> Response:
    shown = {
        "match": table_of(event, match_in(event, match_id)),
        "has_result": receipt is not None,
        "dropped": receipt.subject.get("leaving", []) if receipt else [],
    }
    return Response(shapes.EnteredSlipSerializer(shown, context=FOR_STAFF).data)


@_TAG
class SlipLine(EventView):
    @extend_schema(
        operation_id="enter_slip_line",
        summary="Enter a slip as typed or scanned, such as `12 2-1 xb`",
        description="A line without a result saves nothing, and answers with the match that it names.",
        request=shapes.SlipLineSerializer,
        responses=shapes.EnteredSlipSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read(shapes.SlipLineSerializer)
        slip = read_slip(event, number, given["line"], given.get("match"))
        return _slip_response(event, slip.match.pk, enter_as_read(caller, event, slip))


@_TAG
class Slip(EventView):
    @extend_schema(
        operation_id="enter_slip",
        summary="Enter a result together with who drops",
        request=shapes.SlipSerializer,
        responses=shapes.EnteredSlipSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event_with_match(Action.ENTER_RESULT)
        caller, given = self.read(shapes.SlipSerializer)
        outcome, score = result_in(given)
        drops = sorted({shapes.SEATS.index(seat) for seat in given["drops"]})
        receipt = enter_slip(
            caller,
            event,
            match_id,
            outcome,
            score,
            drops,
            overwrites=given["overwrite"],
            games=games_in(given),
        )
        return _slip_response(event, match_id, receipt)


@_TAG
class NoShow(EventView):
    @extend_schema(
        operation_id="mark_no_show",
        summary="Drop those who did not come. An opponent who came wins by walkover",
        request=shapes.NoShowSerializer,
        responses=shapes.EnteredSlipSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event_with_match(Action.MANAGE_PLAYERS)
        caller, given = self.read(shapes.NoShowSerializer)
        receipt = mark_no_show(caller, event, match_id, given["version"], given["players"])
        return _slip_response(event, match_id, receipt)
