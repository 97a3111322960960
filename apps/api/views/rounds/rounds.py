from django.utils.translation import gettext
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import FOR_STAFF, ReasonSerializer
from apps.api.serializers.rounds import rounds as serializers
from apps.api.serializers.rounds.rounds import games_in, result_in
from apps.api.views.base import EventView
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.infra.errors import Missing
from apps.pairings import rounds
from apps.pairings.models import PairingJob
from apps.pairings.scores import staff_entry
from apps.pairings.selectors.rounds import round_in, rounds_of
from apps.pairings.selectors.tables import TableView, match_in, table_of, tables_of
from apps.penalties.results import enter_result
from apps.rules.play import Purpose


def _context(access: Access) -> dict[str, bool]:
    return FOR_STAFF if Action.VIEW_CONSOLE in access.actions else {}


def round_response(access: Access, number: int) -> Response:
    round_ = round_in(access.event, number, with_draft=Action.RUN_ROUNDS in access.actions)
    context = _context(access)
    matches = serializers.PairedMatchSerializer(tables_of(access.event, round_), many=True, context=context)
    return Response(
        {**serializers.RoundSummarySerializer(round_, context=context).data, "matches": matches.data}
    )


def job_in(event: Event, job_id: int) -> PairingJob:
    if job := PairingJob.objects.filter(stage__event=event, pk=job_id).first():
        return job
    raise Missing(gettext("There is no such job."))


def table_in(event: Event, match_id: int) -> TableView:
    return table_of(event, match_in(event, match_id))


class _RoundsView(EventView):
    tag = "rounds"


class Rounds(_RoundsView):
    @endpoint("list_rounds", serializers.RoundSummarySerializer, many=True)
    def get(self, request: Request, slug: str) -> Response:
        """The rounds. Only those who pair see a draft."""
        access = self.access()
        found = rounds_of(access.event, with_draft=Action.RUN_ROUNDS in access.actions)
        return self.respond(found, _context(access))

    @endpoint("pair_round", serializers.JobSerializer, body=serializers.PairSerializer, status=202)
    def post(self, request: Request, slug: str) -> Response:
        """Close the running round and pair the next.

        Answers with the pairing job. The round exists once the job's status is `done`.
        """
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read()
        given["purpose"] = Purpose(given["purpose"])
        return self.respond(job_in(event, rounds.pair_next_round(caller, event, **given)["job"]))


class Job(_RoundsView):
    @endpoint("get_job", serializers.JobSerializer)
    def get(self, request: Request, slug: str, job_id: int) -> Response:
        """A pairing job."""
        return self.respond(job_in(self.access(Action.RUN_ROUNDS).event, job_id))


class Round(_RoundsView):
    @endpoint("get_round", serializers.RoundSerializer)
    def get(self, request: Request, slug: str, number: int) -> Response:
        """A round and its tables."""
        return round_response(self.access(), number)


class Publish(_RoundsView):
    @endpoint("publish_round", serializers.RoundSerializer, body=serializers.DraftSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Publish a draft."""
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read()
        rounds.publish_round(caller, access.event, number, given.get("id"))
        return round_response(access, number)


class Discard(_RoundsView):
    @endpoint("discard_draft", body=serializers.DraftSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Discard a draft."""
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read()
        rounds.discard_draft(caller, event, number, given.get("id"))
        return Response(status=204)


class Withdraw(_RoundsView):
    @endpoint("withdraw_round", body=serializers.DraftSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Take back a published round that has no result."""
        event = self.access(Action.RUN_ROUNDS).event
        caller, given = self.read()
        rounds.withdraw_round(caller, event, number, given.get("id"))
        return Response(status=204)


class Close(_RoundsView):
    @endpoint("close_round", serializers.RoundSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Close a round without pairing the next."""
        access = self.access(Action.RUN_ROUNDS)
        rounds.close_round(self.caller_with_reason(), access.event, number)
        return round_response(access, number)


class Unpublish(_RoundsView):
    @endpoint("unpublish_round", serializers.RoundSerializer, body=serializers.DraftSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Make a round that has not started a draft again, with the same tables."""
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read()
        rounds.unpublish_round(caller, access.event, number, given.get("id"))
        return round_response(access, number)


class Reopen(_RoundsView):
    @endpoint("reopen_round", serializers.RoundSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Have a closed round run again. A draft of the next is discarded."""
        access = self.access(Action.RUN_ROUNDS)
        rounds.reopen_round(self.caller_with_reason(), access.event, number)
        return round_response(access, number)


class Result(_RoundsView):
    @endpoint("enter_result", serializers.PairedMatchSerializer, body=serializers.ResultSerializer)
    def put(self, request: Request, slug: str, match_id: int) -> Response:
        """Enter or change a result."""
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read()
        enter_result(
            caller,
            event,
            match_id,
            given["version"],
            *result_in(given),
            games_in(given),
            exactly="played" in given,
        )
        return self.respond(table_in(event, match_id), FOR_STAFF)


class ClearResult(_RoundsView):
    @endpoint("clear_result", serializers.PairedMatchSerializer, body=serializers.ClearResultSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Clear a result.

        Opens the table again. Where tables run by themselves, ends the match without a result.
        """
        event = self.access(Action.ENTER_RESULT).event
        caller, given = self.read()
        staff_entry.clear_result(caller, event, match_id, given["version"])
        return self.respond(table_in(event, match_id), FOR_STAFF)
