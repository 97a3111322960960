from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import FOR_STAFF
from apps.api.serializers.rounds import slips as serializers
from apps.api.serializers.rounds.rounds import games_in, result_in
from apps.api.views.base import EventView
from apps.events.gate import Receipt
from apps.events.models import Event
from apps.events.permissions import Action
from apps.pairings.scores.slips import enter_as_read, enter_slip, mark_no_show, read_slip
from apps.pairings.selectors.tables import match_in, table_of


def _entered(event: Event, match_id: int, receipt: Receipt | None) -> dict[str, Any]:
    return {
        "match": table_of(event, match_in(event, match_id)),
        "has_result": receipt is not None,
        "dropped": receipt.subject.get("leaving", []) if receipt else [],
    }


class _SlipsView(EventView):
    tag = "rounds"


class SlipLine(_SlipsView):
    @endpoint("enter_slip_line", serializers.EnteredSlipSerializer, body=serializers.SlipLineSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Enter a slip as typed or scanned, such as `12 2-1 xb`.

        A line without a result saves nothing, and answers with the match that it names.
        """
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read()
        slip = read_slip(event, number, given["line"], given.get("match"))
        return self.respond(_entered(event, slip.match.pk, enter_as_read(caller, event, slip)), FOR_STAFF)


class Slip(_SlipsView):
    @endpoint("enter_slip", serializers.EnteredSlipSerializer, body=serializers.SlipSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Enter a result together with who drops."""
        event = self.event_with_match(Action.ENTER_RESULT)
        caller, given = self.read()
        outcome, score = result_in(given)
        drops = sorted({serializers.SEATS.index(seat) for seat in given["drops"]})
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
        return self.respond(_entered(event, match_id, receipt), FOR_STAFF)


class NoShow(_SlipsView):
    @endpoint("mark_no_show", serializers.EnteredSlipSerializer, body=serializers.NoShowSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Drop those who did not come. An opponent who came wins by walkover."""
        event = self.event_with_match(Action.MANAGE_PLAYERS)
        caller, given = self.read()
        receipt = mark_no_show(caller, event, match_id, given["version"], given["players"])
        return self.respond(_entered(event, match_id, receipt), FOR_STAFF)
