"""Manual changes to the pairings."""

from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from apps.api.serializers.common import IdField, Output, ReasonSerializer, require_one_of
from apps.api.serializers.rounds.rounds import OutcomeSerializer
from apps.rules.results_file import MAX_PLAYERS

_LONGEST_LINE = 200


class RearrangementSerializer(ReasonSerializer):
    breaks = serializers.ListField(
        child=IdField(), default=list, max_length=MAX_PLAYERS, help_text="The matches to break."
    )
    makes = serializers.ListField(
        child=serializers.ListField(child=IdField(), max_length=2),
        default=list,
        max_length=MAX_PLAYERS,
        help_text="Each is two players, or one for a bye.",
    )


class SwapSerializer(ReasonSerializer):
    a = IdField()
    b = IdField()
    seen = serializers.ListField(
        child=IdField(), required=False, max_length=2, help_text="The matches that you saw them in."
    )


class TypedMatchSerializer(OutcomeSerializer):
    a = IdField()
    b = IdField(required=False, allow_null=True, help_text="Left out for a bye.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs.get("b") is None and (attrs.get("result") or attrs.get("games")):
            raise serializers.ValidationError(gettext("A bye has no result to enter."))
        return attrs


class TypedRoundSerializer(ReasonSerializer):
    matches = serializers.ListField(child=TypedMatchSerializer(), required=False, max_length=MAX_PLAYERS)
    text = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        max_length=MAX_PLAYERS * _LONGEST_LINE,
        help_text="Or one table a line: two names or entry numbers, then the result if it is known.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        require_one_of(attrs, "matches", "text")
        return attrs


class AwardedByeSerializer(Output):
    player = serializers.IntegerField(source="entry_id")
    name = serializers.CharField(source="entry.name")
    round = serializers.IntegerField(source="round_number")
