from typing import Any

from rest_framework import serializers

from apps.api.serializers.common import IdField, Input, Output, ReasonSerializer, require_one_of
from apps.players.services import Duplicates
from apps.players.typed_names import MAX_PLAYERS_AT_ONCE


class PlayerSerializer(Output):
    id = serializers.IntegerField()
    number = serializers.IntegerField(help_text="The order of entry.")
    name = serializers.CharField()
    reading = serializers.CharField()
    dropped = serializers.BooleanField()
    attended = serializers.BooleanField()


class NewPlayerSerializer(Input):
    name = serializers.CharField(allow_blank=True)
    reading = serializers.CharField(required=False, allow_blank=True)


class NewPlayersSerializer(ReasonSerializer):
    players = serializers.ListField(
        child=NewPlayerSerializer(), required=False, max_length=MAX_PLAYERS_AT_ONCE
    )
    text = serializers.CharField(
        required=False,
        allow_blank=True,
        trim_whitespace=False,
        help_text="A pasted list, one name on each line.",
    )
    duplicates = serializers.ChoiceField(
        [choice.value for choice in Duplicates],
        default=Duplicates.ASK.value,
        help_text="For a name that is in the list already: refuse (`ask`), `skip` it, or `keep` both.",
    )


class PlayerChangeSerializer(ReasonSerializer):
    name = serializers.CharField(required=False, allow_blank=True)
    reading = serializers.CharField(required=False, allow_blank=True)


class AttendanceSerializer(ReasonSerializer):
    attended = serializers.BooleanField()


class JoinSerializer(ReasonSerializer):
    player = IdField(required=False, help_text="The spare record in this event, which goes.")
    person = IdField(required=False, help_text="Or someone from earlier events, as in `desk/regulars/`.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        require_one_of(attrs, "player", "person")
        return attrs


class StandingSerializer(Output):
    """With a top cut, `rank` is the final place and the other figures are the qualifier's."""

    rank = serializers.IntegerField(allow_null=True, help_text="Null for a player listed without a rank.")
    group = serializers.IntegerField(
        allow_null=True, help_text="Where `rank` is within one of several groups."
    )
    in_top_cut = serializers.BooleanField()
    player = serializers.IntegerField()
    name = serializers.CharField()
    points = serializers.IntegerField()
    omwp = serializers.FloatField(required=False, help_text="A row has these two, or `sos` and `esos`.")
    oomwp = serializers.FloatField(required=False)
    sos = serializers.FloatField(required=False)
    esos = serializers.FloatField(required=False)
    wins = serializers.IntegerField(help_text="Byes included.")
    losses = serializers.IntegerField()
    draws = serializers.IntegerField()
    byes = serializers.IntegerField()
    dropped = serializers.BooleanField()
