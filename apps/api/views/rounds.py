from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import rounds as shapes
from apps.api.serializers.common import FOR_STAFF, ReasonSerializer, list_of
from apps.api.serializers.rounds import games_in, result_in
from apps.api.views.base import EventView
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import Missing
from apps.events.selectors import Access
from apps.pairings import results, rounds
from apps.pairings.models import PairingJob
from apps.pairings.selectors.rounds import round_in, rounds_of
from apps.pairings.selectors.tables import match_in, table_of, tables_of
from apps.penalties.results import enter_result
from apps.rules.play import Purpose

_TAG = extend_schema(tags=["rounds"])


def _context(access: Access) -> dict[str, bool]:
    return FOR_STAFF if Action.VIEW_CONSOLE in access.actions else {}


def round_response(access: Access, number: int) -> Response:
    round_ = round_in(access.event, number, with_draft=Action.RUN_ROUNDS in access.actions)
    context = _context(access)
    matches = shapes.PairedMatchSerializer(tables_of(access.event, round_), many=True, context=context)
    return Response({**shapes.RoundSummarySerializer(round_, context=context).data, "matches": matches.data})


def job_response(event: Event, job_id: int, status: int = 200) -> Response:
    if job := PairingJob.objects.filter(stage__event=event, pk=job_id).first():
        return Response(shapes.JobSerializer(job).data, status)
    raise Missing(gettext("There is no such job."))


def match_response(event: Event, match_id: int) -> Response:
    table = table_of(event, match_in(event, match_id))
    return Response(shapes.PairedMatchSerializer(table, context=FOR_STAFF).data)


@_TAG
class Rounds(EventView):
    @extend_schema(
        operation_id="list_rounds",
        summary="The rounds. Only those who pair see a draft",
        responses=list_of(shapes.RoundSummarySerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        access = self.access()
        found = rounds_of(access.event, with_draft=Action.RUN_ROUNDS in access.actions)
        shown = shapes.RoundSummarySerializer(found, many=True, context=_context(access))
        return Response({"results": shown.data})

    @extend_schema(
        operation_id="pair_round",
        summary="Close the running round and pair the next",
        description="Answers with the pairing job. The round exists once the job's status is `done`.",
        request=shapes.PairSerializer,
        responses={202: shapes.JobSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read(shapes.PairSerializer)
        given["purpose"] = Purpose(given["purpose"])
        return job_response(event, rounds.pair_next_round(caller, event, **given)["job"], 202)


@_TAG
class Job(EventView):
    @extend_schema(operation_id="get_job", summary="A pairing job", responses=shapes.JobSerializer)
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        return job_response(self.access(Action.RUN_ROUNDS).event, job_id)


@_TAG
class Round(EventView):
    @extend_schema(
        operation_id="get_round", summary="A round and its tables", responses=shapes.RoundSerializer
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        return round_response(self.access(), number)


@_TAG
class Publish(EventView):
    @extend_schema(
        operation_id="publish_round",
        summary="Publish a draft",
        request=shapes.DraftSerializer,
        responses=shapes.RoundSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read(shapes.DraftSerializer)
        rounds.publish_round(caller, access.event, number, given.get("id"))
        return round_response(access, number)


@_TAG
class Discard(EventView):
    @extend_schema(
        operation_id="discard_draft",
        summary="Discard a draft",
        request=shapes.DraftSerializer,
        responses={204: None},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read(shapes.DraftSerializer)
        rounds.discard_draft(caller, event, number, given.get("id"))
        return Response(status=204)


@_TAG
class Withdraw(EventView):
    @extend_schema(
        operation_id="withdraw_round",
        summary="Take back a published round that has no result",
        request=shapes.DraftSerializer,
        responses={204: None},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read(shapes.DraftSerializer)
        rounds.withdraw_round(caller, event, number, given.get("id"))
        return Response(status=204)


@_TAG
class Close(EventView):
    @extend_schema(
        operation_id="close_round",
        summary="Close a round without pairing the next",
        request=ReasonSerializer,
        responses=shapes.RoundSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        access = self.access(Action.RUN_ROUNDS)
        rounds.close_round(self.caller_with_reason(), access.event, number)
        return round_response(access, number)


@_TAG
class Unpublish(EventView):
    @extend_schema(
        operation_id="unpublish_round",
        summary="Make a round that has not started a draft again, with the same tables",
        request=shapes.DraftSerializer,
        responses=shapes.RoundSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read(shapes.DraftSerializer)
        rounds.unpublish_round(caller, access.event, number, given.get("id"))
        return round_response(access, number)


@_TAG
class Reopen(EventView):
    @extend_schema(
        operation_id="reopen_round",
        summary="Have a closed round run again. A draft of the next is discarded",
        request=ReasonSerializer,
        responses=shapes.RoundSerializer,
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        access = self.access(Action.RUN_ROUNDS)
        rounds.reopen_round(self.caller_with_reason(), access.event, number)
        return round_response(access, number)


@_TAG
class Result(EventView):
    @extend_schema(
        operation_id="enter_result",
        summary="Enter or change a result",
        request=shapes.ResultSerializer,
        responses=shapes.PairedMatchSerializer,
    )
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read(shapes.ResultSerializer)
        enter_result(
            caller,
            event,
            match_id,
            given["version"],
            *result_in(given),
            games_in(given),
            exactly="played" in given,
        )
        return match_response(event, match_id)


@_TAG
class ClearResult(EventView):
    @extend_schema(
        operation_id="clear_result",
        summary="Clear a result",
        description="Opens the table again. Where tables run by themselves, ends the match without a result.",
        request=shapes.ClearResultSerializer,
        responses=shapes.PairedMatchSerializer,
    )
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read(shapes.ClearResultSerializer)
        results.clear_result(caller, event, match_id, given["version"])
        return match_response(event, match_id)
