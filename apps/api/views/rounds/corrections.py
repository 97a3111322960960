from drf_spectacular.utils import OpenApiResponse
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import FOR_STAFF, ErrorSerializer
from apps.api.serializers.rounds import corrections as serializers
from apps.api.serializers.rounds.rounds import OutcomeSerializer, RoundSerializer, games_in, result_in
from apps.api.views.base import EventView
from apps.api.views.rounds.rounds import round_response
from apps.events.permissions import Action
from apps.infra.errors import refusing_bad_values
from apps.pairings.amendments.corrections import correct_result, preview_correction
from apps.pairings.amendments.re_pair import NewTable, Remedy, propose, repair_round
from apps.pairings.models import Amendment, Match
from apps.pairings.selectors.seating import open_round
from apps.pairings.selectors.tables import match_in, table_of, views_of


class _CorrectionsView(EventView):
    tag = "corrections"


class Preview(_CorrectionsView):
    @endpoint("preview_correction", serializers.CorrectionPreviewSerializer, body=OutcomeSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """What a correction would do to ranks, the cut and the running round. Nothing is saved."""
        event = self.event_with_match(Action.ENTER_RESULT)
        caller, given = self.read()
        preview = preview_correction(caller, event, match_id, *result_in(given), games_in(given))
        # Those matches were rolled back, so their ids would mislead.
        tables = [
            NewTable(
                table.table, [side.own.player for side in table.sides], list(filter(None, table.side_keys))
            )
            for table in preview.bracket_tables
        ]
        shown = preview._asdict() | {"bracket_tables": tables}
        return self.respond(shown, FOR_STAFF)


class Correction(_CorrectionsView):
    @endpoint("correct_result", serializers.CorrectedSerializer, body=serializers.CorrectionSerializer)
    def post(self, request: Request, slug: str, match_id: int) -> Response:
        """Correct a result and mend the running round: both, or neither."""
        event = self.event_with_match(Action.ENTER_RESULT)
        caller, given = self.read()
        remedy = Remedy(given["remedy"]) if "remedy" in given else None
        outcome, score = result_in(given)
        done = correct_result(
            caller,
            event,
            match_id,
            given["version"],
            outcome,
            score,
            remedy,
            given.get("digest"),
            games_in(given),
            given.get("bracket"),
        ).subject
        amendment = Amendment.objects.filter(pk=done.get("amendment") or 0).first()
        made = [item["match"] for item in amendment.after] if amendment else []
        shown = {
            "match": table_of(event, match_in(event, match_id)),
            "bracket": done.get("bracket"),
            "made": views_of(event, Match.objects.filter(pk__in=made)),
        }
        return self.respond(shown, FOR_STAFF)


class RePair(_CorrectionsView):
    @endpoint(
        "propose_repair",
        serializers.ProposalSerializer,
        responses={
            200: serializers.ProposalSerializer,
            409: OpenApiResponse(ErrorSerializer, "The round is closed, or its format fixes the pairings."),
        },
    )
    def get(self, request: Request, slug: str, number: int) -> Response:
        """The smallest re-pair of the running round or the draft."""
        event = self.access(Action.RUN_ROUNDS).event
        with refusing_bad_values():
            proposal = propose(event, open_round(event, number))
        return self.respond(proposal, FOR_STAFF)

    @endpoint("repair_round", RoundSerializer, body=serializers.RemedySerializer)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Apply a remedy."""
        access = self.access(Action.RUN_ROUNDS)
        caller, given = self.read()
        repair_round(caller, access.event, number, Remedy(given["remedy"]), given.get("digest"))
        return round_response(access, number)
