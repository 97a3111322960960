"""The judges' table grid, and what they do at a table."""

from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import FOR_STAFF, ReasonSerializer
from apps.api.serializers.judging import table_grid as serializers
from apps.api.views.base import StaffView
from apps.events.gate import Receipt
from apps.events.models import Event
from apps.infra.errors import Missing, no_such_match
from apps.pairings.selectors.tables import match_in
from apps.penalties import approvals, calls, extensions, overtime, zones
from apps.penalties.models import Call
from apps.penalties.selectors import records, table_grid
from apps.penalties.selectors.calls import as_they_stand
from apps.penalties.selectors.time import overtime_plan
from apps.rules.overtime import states_of


def _context(event: Event) -> dict[str, Any]:
    return FOR_STAFF | {"pending": records.pending_among(event)}


def _sheet(event: Event, match_id: int) -> Response:
    match = match_in(event, match_id)
    if (table := table_grid.grid_table(event, match)) is None:
        raise no_such_match()
    states = {state.key: moves for state, moves in states_of(overtime_plan(event, match.round)).items()}
    shown = {
        "table": table,
        "calls": table_grid.calls_at(event, match_id),
        "extensions": table_grid.extensions_at(match_id),
        "earlier_penalties": [
            p for own in records.records_of(event, table.view.entry_ids).values() for p in own
        ],
        "overtime_steps": list(states.get(table.overtime, ())) if table.view.is_open else [],
    }
    return Response(serializers.TableSheetSerializer(shown, context=_context(event)).data)


def _call(event: Event, receipt: Receipt) -> Call:
    (call,) = as_they_stand(event, table_grid.calls_of(event).filter(pk=receipt["call"]))
    return call


class _JudgingView(StaffView):
    tag = "floor"


class TableGrid(_JudgingView):
    @endpoint(
        "get_judges_floor",
        serializers.JudgesFloorSerializer,
        parameters=[OpenApiParameter("zone", str, description="A zone's name.")],
    )
    def get(self, request: Request, slug: str) -> Response:
        """The running round's tables, and what waits for a judge."""
        event = self.event
        round_, wanted = table_grid.running_round(event), request.query_params.get("zone")
        found = table_grid.zones_to_show(event, round_) if round_ else table_grid.zones_of(event)
        if (zone := next((zone for zone in found if zone.name == wanted), None)) is None and wanted:
            raise Missing(gettext("There is no such zone."))
        shown = table_grid.waiting_of(event)._asdict() | {
            "round": round_ and round_.number,
            "zones": found,
            "tables": table_grid.grid_tables(event, round_, zone) if round_ else [],
        }
        return self.respond(shown, _context(event))


class Zones(_JudgingView):
    @endpoint("set_zones", serializers.ZonesSerializer, body=serializers.ZonesSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Name the hall's zones."""
        event = self.event
        caller, given = self.read()
        zones.set_zones(caller, event, [(zone["name"], zone["tables"]) for zone in given["zones"]])
        return self.respond({"zones": table_grid.zones_of(event)})


class TableSheet(_JudgingView):
    @endpoint("get_table_sheet", serializers.TableSheetSerializer)
    def get(self, request: Request, slug: str, match_id: int) -> Response:
        """One table, with both players' earlier penalties."""
        return _sheet(self.event, match_id)


class Rulings(_JudgingView):
    @endpoint("record_ruling", serializers.TableSheetSerializer, body=serializers.RulingSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Judge: record a ruling."""
        event = self.event
        caller, given = self.read()
        calls.record_ruling(caller, event, match_id, given["text"], given["call"], given["at"])
        return _sheet(event, match_id)


class Concession(_JudgingView):
    @endpoint("approve_concession", serializers.TableSheetSerializer, body=serializers.AtTableSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Judge: approve a concession that decides the match."""
        event = self.event
        caller, given = self.read()
        approvals.approve_concession(caller, event, match_id, given["player"])
        return _sheet(event, match_id)


class Leave(_JudgingView):
    @endpoint("approve_leave", serializers.TableSheetSerializer, body=serializers.LeaveSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Judge: let a player leave the table."""
        event = self.event
        caller, given = self.read()
        approvals.approve_leave(caller, event, match_id, given.pop("player"), **given)
        return _sheet(event, match_id)


class Return(_JudgingView):
    @endpoint("record_return", serializers.TableSheetSerializer, body=serializers.ReturnSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Judge: the player is back at the table."""
        event = self.event
        caller, given = self.read()
        approvals.record_return(caller, event, match_id, given["player"], given["at"])
        return _sheet(event, match_id)


class Extensions(_JudgingView):
    @endpoint("extend_time", serializers.TableSheetSerializer, body=serializers.NewExtensionSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Head judge or organizer: give a table more time."""
        event = self.event
        caller, given = self.read()
        service = extensions.ask_for_extension if given["only_ask"] else extensions.extend_time
        service(caller, event, match_id, given["minutes"])
        return _sheet(event, match_id)


class Overtime(_JudgingView):
    @endpoint("step_overtime", serializers.TableSheetSerializer, body=serializers.OvertimeStepSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Judge: take a step in the end-of-round panel."""
        event = self.event
        caller, given = self.read()
        given["life"] = given["life"] and tuple(given["life"])
        overtime.step_overtime(caller, event, match_id, **given)
        return _sheet(event, match_id)


class ExtensionDecision(_JudgingView):
    @endpoint(
        "decide_extension", serializers.ExtensionSerializer, body=serializers.ExtensionDecisionSerializer
    )
    def post(self, request: Request, slug: str, extension_id: int) -> Response:
        """Grant an offered extension, or not; or take one back."""
        event = self.event
        extensions.extension_in(event, extension_id)
        caller, given = self.read()
        extensions.decide_extension(caller, event, extension_id, **given)
        return self.respond(extensions.extension_in(event, extension_id))


class Calls(_JudgingView):
    @endpoint("list_calls", serializers.CallSerializer, paged=True)
    def get(self, request: Request, slug: str) -> Response:
        """Every call and ruling."""
        return self.paged(table_grid.calls_of(self.event), lambda page: as_they_stand(self.event, page))


class Claim(_JudgingView):
    @endpoint("claim_call", serializers.CallSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        """Judge: claim a call. A second judge gets `stale`."""
        event = self.event
        return self.respond(_call(event, calls.claim_call(self.caller_with_reason(), event, call_id)))


class Release(_JudgingView):
    @endpoint("release_call", serializers.CallSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        """Free a claimed call for another judge."""
        event = self.event
        return self.respond(_call(event, calls.release_call(self.caller_with_reason(), event, call_id)))


class Appeal(_JudgingView):
    @endpoint("appeal_ruling", serializers.CallSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        """Judge: a player appeals the ruling."""
        event = self.event
        return self.respond(_call(event, calls.appeal_ruling(self.caller_with_reason(), event, call_id)))


class FinalRuling(_JudgingView):
    @endpoint("decide_appeal", serializers.CallSerializer, body=serializers.FinalRulingSerializer)
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        """Head judge: decide an appeal."""
        event = self.event
        caller, given = self.read()
        return self.respond(_call(event, calls.decide_appeal(caller, event, call_id, **given)))
