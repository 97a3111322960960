"""The judges' floor."""

from typing import Any

from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import floor as shapes
from apps.api.serializers.common import FOR_STAFF, ReasonSerializer, list_of
from apps.api.views.base import PAGE, StaffView
from apps.events.gate import Receipt
from apps.events.models import Event
from apps.events.refusals import Missing, no_such_match
from apps.pairings.selectors.tables import match_in
from apps.penalties import approvals, calls, extensions, overtime, zones
from apps.penalties.selectors import floor, records
from apps.penalties.selectors.calls import as_they_stand
from apps.penalties.selectors.time import overtime_plan
from apps.rules.overtime import states_of

_TAG = extend_schema(tags=["floor"])


def _context(event: Event) -> dict[str, Any]:
    return FOR_STAFF | {"pending": records.pending_among(event)}


def _sheet(event: Event, match_id: int) -> Response:
    match = match_in(event, match_id)
    if (table := floor.floor_table(event, match)) is None:
        raise no_such_match()
    states = {state.key: moves for state, moves in states_of(overtime_plan(event, match.round)).items()}
    shown = {
        "table": table,
        "calls": floor.calls_at(event, match_id),
        "extensions": floor.extensions_at(match_id),
        "earlier_penalties": [
            p for own in records.records_of(event, table.view.entry_ids).values() for p in own
        ],
        "overtime_steps": list(states.get(table.overtime, ())) if table.view.is_open else [],
    }
    return Response(shapes.TableSheetSerializer(shown, context=_context(event)).data)


def _call(event: Event, receipt: Receipt) -> Response:
    (call,) = as_they_stand(event, floor.calls_of(event).filter(pk=receipt["call"]))
    return Response(shapes.CallSerializer(call).data)


@_TAG
class Floor(StaffView):
    @extend_schema(
        operation_id="get_judges_floor",
        summary="The running round's tables, and what waits for a judge",
        parameters=[OpenApiParameter("zone", str, description="A zone's name.")],
        responses=shapes.JudgesFloorSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.event
        round_, wanted = floor.running_round(event), request.query_params.get("zone")
        found = floor.zones_to_show(event, round_) if round_ else floor.zones_of(event)
        if (zone := next((zone for zone in found if zone.name == wanted), None)) is None and wanted:
            raise Missing(gettext("There is no such zone."))
        shown = floor.waiting_of(event)._asdict() | {
            "round": round_ and round_.number,
            "zones": found,
            "tables": floor.floor_tables(event, round_, zone) if round_ else [],
        }
        return Response(shapes.JudgesFloorSerializer(shown, context=_context(event)).data)


@_TAG
class Zones(StaffView):
    @extend_schema(
        operation_id="set_zones",
        summary="Name the hall's zones",
        request=shapes.ZonesSerializer,
        responses=shapes.ZonesSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        event = self.event
        caller, given = self.read(shapes.ZonesSerializer)
        zones.set_zones(caller, event, [(zone["name"], zone["tables"]) for zone in given["zones"]])
        return Response(shapes.ZonesSerializer({"zones": floor.zones_of(event)}).data)


@_TAG
class Table(StaffView):
    @extend_schema(
        operation_id="get_table_sheet",
        summary="One table, with both players' earlier penalties",
        responses=shapes.TableSheetSerializer,
    )
    def get(self, request: Request, slug: str, match_id: int) -> Response:
        return _sheet(self.event, match_id)


@_TAG
class Rulings(StaffView):
    @extend_schema(
        operation_id="record_ruling",
        summary="Judge: record a ruling",
        request=shapes.RulingSerializer,
        responses=shapes.TableSheetSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.RulingSerializer)
        calls.record_ruling(caller, event, match_id, given["text"], given["call"], given["at"])
        return _sheet(event, match_id)


@_TAG
class Concession(StaffView):
    @extend_schema(
        operation_id="approve_concession",
        summary="Judge: approve a concession that decides the match",
        request=shapes.AtTableSerializer,
        responses=shapes.TableSheetSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.AtTableSerializer)
        approvals.approve_concession(caller, event, match_id, given["player"])
        return _sheet(event, match_id)


@_TAG
class Leave(StaffView):
    @extend_schema(
        operation_id="approve_leave",
        summary="Judge: let a player leave the table",
        request=shapes.LeaveSerializer,
        responses=shapes.TableSheetSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.LeaveSerializer)
        approvals.approve_leave(caller, event, match_id, given.pop("player"), **given)
        return _sheet(event, match_id)


@_TAG
class Return(StaffView):
    @extend_schema(
        operation_id="record_return",
        summary="Judge: the player is back at the table",
        request=shapes.ReturnSerializer,
        responses=shapes.TableSheetSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.ReturnSerializer)
        approvals.record_return(caller, event, match_id, given["player"], given["at"])
        return _sheet(event, match_id)


@_TAG
class Extensions(StaffView):
    @extend_schema(
        operation_id="extend_time",
        summary="Head judge or organizer: give a table more time",
        request=shapes.NewExtensionSerializer,
        responses=shapes.TableSheetSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.NewExtensionSerializer)
        service = extensions.ask_for_extension if given["only_ask"] else extensions.extend_time
        service(caller, event, match_id, given["minutes"])
        return _sheet(event, match_id)


@_TAG
class Overtime(StaffView):
    @extend_schema(
        operation_id="step_overtime",
        summary="Judge: take a step in the end-of-round panel",
        request=shapes.OvertimeStepSerializer,
        responses=shapes.TableSheetSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.OvertimeStepSerializer)
        given["life"] = given["life"] and tuple(given["life"])
        overtime.step_overtime(caller, event, match_id, **given)
        return _sheet(event, match_id)


@_TAG
class ExtensionDecision(StaffView):
    @extend_schema(
        operation_id="decide_extension",
        summary="Grant an offered extension, or not; or take one back",
        request=shapes.ExtensionDecisionSerializer,
        responses=shapes.ExtensionSerializer,
    )
    def post(self, request: Request, slug: str, extension_id: int) -> Response:
        event = self.event
        extensions.extension_in(event, extension_id)
        caller, given = self.read(shapes.ExtensionDecisionSerializer)
        extensions.decide_extension(caller, event, extension_id, **given)
        return Response(shapes.ExtensionSerializer(extensions.extension_in(event, extension_id)).data)


@_TAG
class Calls(StaffView):
    @extend_schema(
        operation_id="list_calls",
        summary="Every call and ruling",
        parameters=[PAGE],
        responses=list_of(shapes.CallSerializer, paged=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.paged(
            floor.calls_of(self.event),
            lambda page: shapes.CallSerializer(as_they_stand(self.event, page), many=True).data,
        )


@_TAG
class Claim(StaffView):
    @extend_schema(
        operation_id="claim_call",
        summary="Judge: claim a call. A second judge gets `stale`",
        request=ReasonSerializer,
        responses=shapes.CallSerializer,
    )
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        event = self.event
        return _call(event, calls.claim_call(self.caller_with_reason(), event, call_id))


@_TAG
class Release(StaffView):
    @extend_schema(
        operation_id="release_call",
        summary="Free a claimed call for another judge",
        request=ReasonSerializer,
        responses=shapes.CallSerializer,
    )
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        event = self.event
        return _call(event, calls.release_call(self.caller_with_reason(), event, call_id))


@_TAG
class Appeal(StaffView):
    @extend_schema(
        operation_id="appeal_ruling",
        summary="Judge: a player appeals the ruling",
        request=ReasonSerializer,
        responses=shapes.CallSerializer,
    )
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        event = self.event
        return _call(event, calls.appeal_ruling(self.caller_with_reason(), event, call_id))


@_TAG
class FinalRuling(StaffView):
    @extend_schema(
        operation_id="decide_appeal",
        summary="Head judge: decide an appeal",
        request=shapes.FinalRulingSerializer,
        responses=shapes.CallSerializer,
    )
    def post(self, request: Request, slug: str, call_id: int) -> Response:
        event = self.event
        caller, given = self.read(shapes.FinalRulingSerializer)
        return _call(event, calls.decide_appeal(caller, event, call_id, **given))
