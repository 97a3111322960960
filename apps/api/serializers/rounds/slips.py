"""A result entered together with the players who drop after it."""

from rest_framework import serializers

from apps.api.serializers.common import IdField, Output, ReasonSerializer
from apps.api.serializers.rounds.rounds import ClearResultSerializer, OutcomeSerializer, PairedMatchSerializer

SEATS = ["a", "b"]


class SlipSerializer(ReasonSerializer, OutcomeSerializer):
    drops = serializers.ListField(
        child=serializers.ChoiceField(SEATS), default=list, max_length=2, help_text="The seats that drop."
    )
    overwrite = serializers.BooleanField(default=False, help_text="Needed to replace a different result.")


class SlipLineSerializer(ReasonSerializer):
    line = serializers.CharField(
        max_length=500,
        help_text="A table or a slip's code, the result, `xa` or `xb` for a drop, and `!` to overwrite.",
    )
    match = IdField(required=False, help_text="For a line that holds only the result: the match before.")


class EnteredSlipSerializer(Output):
    match = PairedMatchSerializer()
    has_result = serializers.BooleanField(help_text="False for a line that only names a table.")
    dropped = serializers.ListField(child=serializers.IntegerField(), help_text="Players who dropped by it.")


class NoShowSerializer(ClearResultSerializer):
    players = serializers.ListField(child=IdField(), max_length=2, help_text="One or both of the table's.")
