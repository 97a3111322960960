"""Objections, as a player sends and sees them, and as they wait in the inbox."""

from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from apps.api.serializers.common import IdField, Input, Output
from apps.api.serializers.players import PlayerSerializer
from apps.api.serializers.rounds.rounds import GamesSerializer, MatchSerializer
from apps.api.serializers.self_service import OwnReportSerializer, ReportedMatchSerializer, SaidSerializer
from apps.pairings.models import Objection

SUBJECTS = Objection.Kind.values
_NEEDED = {Objection.Kind.RECORD.value: {"match", "claim"}, Objection.Kind.DROP.value: set()}


class ClaimedResultSerializer(Output):
    result = serializers.CharField(source="outcome", help_text="`a`, `b` or `draw`, as for a correction.")
    games = GamesSerializer(source="score", allow_null=True)


class InboxItemSerializer(Output):
    id = serializers.IntegerField(source="objection.pk")
    about = serializers.ChoiceField(SUBJECTS, source="objection.kind")
    at = serializers.DateTimeField(source="objection.created_at")
    player = PlayerSerializer()
    match = MatchSerializer(source="table", allow_null=True)
    claim = ClaimedResultSerializer(allow_null=True, help_text="What the record should say.")
    opponent_agrees = serializers.BooleanField(source="objection.opponent_agrees", allow_null=True)
    met_in = serializers.ListField(
        child=serializers.IntegerField(), help_text="For `have_met`: the rounds in which the two did meet."
    )


class InboxSerializer(Output):
    objections = InboxItemSerializer(source="items", many=True, help_text="Oldest first.")
    disputes = ReportedMatchSerializer(many=True, help_text="Tables whose two reports disagree.")


class NewObjectionSerializer(Input):
    about = serializers.ChoiceField(SUBJECTS, help_text="`drop` asks the staff to drop this player.")
    match = IdField(required=False, help_text="For all but `drop`.")
    claim = OwnReportSerializer(required=False, help_text="For `record`: the right result.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        needed = _NEEDED.get(attrs["about"], {"match"})
        faults: dict[str, Any] = {name: [self.error_messages["required"]] for name in needed - attrs.keys()}
        faults |= {name: [gettext("There is no such field.")] for name in attrs.keys() - needed - {"about"}}
        if faults:
            raise serializers.ValidationError(dict(sorted(faults.items())))
        return attrs


class AnswerSerializer(Input):
    agrees = serializers.BooleanField()


class OwnObjectionSerializer(Output):
    id = serializers.IntegerField()
    about = serializers.ChoiceField(SUBJECTS)
    match = serializers.IntegerField(allow_null=True)
    claim = SaidSerializer(allow_null=True)
    opponent_agrees = serializers.BooleanField(allow_null=True)
    ending = serializers.CharField(help_text="`settled`, `dismissed` or `withdrawn`. Empty while it is open.")


class QuestionSerializer(Output):
    id = serializers.IntegerField(help_text="The objection to answer.")
    round = serializers.IntegerField()
    asker = serializers.IntegerField(help_text="The opponent in that round.")
    claim = SaidSerializer()


class OwnObjectionsSerializer(Output):
    results = OwnObjectionSerializer(many=True, help_text="This player's, newest first.")
    question = QuestionSerializer(allow_null=True, help_text="An opponent's that waits for an answer.")
    matches = MatchSerializer(many=True, help_text="This player's record, to choose a match from.")
