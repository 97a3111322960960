from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from apps.api.serializers.common import Output

_SIDE = "The only side that it is for; empty for both."


@extend_schema_field({"oneOf": [{"type": "integer"}, {"type": "string"}]})
class _Bound(serializers.JSONField):
    def __init__(self, meaning: str) -> None:
        super().__init__(allow_null=True, help_text=f"{meaning}: a number, or the key of another gauge.")


class ReferenceLineSerializer(Output):
    term = serializers.CharField(allow_blank=True)
    text = serializers.CharField()
    clause = serializers.CharField(allow_blank=True, help_text="Of the source, where it numbers them.")


class ReferenceSectionSerializer(Output):
    key = serializers.CharField(help_text="set_up, turn, ways_to_win or terms.")
    heading = serializers.CharField()
    lines = ReferenceLineSerializer(many=True)


class GameReferenceSerializer(Output):
    game = serializers.CharField()
    name = serializers.CharField()
    basis = serializers.CharField(source="source", help_text="What it was summarised from.")
    gaps = serializers.CharField(allow_blank=True, help_text="What that text does not give.")
    sections = ReferenceSectionSerializer(many=True)


class CounterSideSerializer(Output):
    key = serializers.CharField()
    name = serializers.CharField()


class CounterWaySerializer(CounterSideSerializer):
    side = serializers.CharField(allow_blank=True, help_text=_SIDE)


class CounterGaugeSerializer(CounterWaySerializer):
    start = serializers.IntegerField(allow_null=True, help_text="Null where the players set it.")
    steps = serializers.ListField(
        child=serializers.IntegerField(), help_text="The sizes of its − and + buttons."
    )
    out_of = _Bound("What it is shown against")
    may_be_negative = serializers.BooleanField()
    is_shown = serializers.BooleanField()


class CounterVerdictSerializer(Output):
    wins = serializers.BooleanField(help_text="Whether the gauge's owner wins, or else loses.")
    way = serializers.CharField(allow_blank=True, help_text="A key of ways_to_win.")
    reason = serializers.CharField()


class CounterChangeSerializer(Output):
    gauge = serializers.CharField()
    by = serializers.IntegerField()
    to = serializers.IntegerField(allow_null=True, help_text="Sets the gauge, in place of `by`.")
    if_short = CounterVerdictSerializer(
        allow_null=True, help_text="Where the gauge would go below 0. With null, the move cannot be made."
    )


class CounterMoveSerializer(CounterWaySerializer):
    changes = CounterChangeSerializer(many=True)


class CounterEndingSerializer(Output):
    gauge = serializers.CharField()
    at_least = _Bound("The game ends when the gauge rises to this")
    at_most = _Bound("The game ends when the gauge falls to this")
    verdict = CounterVerdictSerializer()


class TableCounterSerializer(Output):
    game = serializers.CharField()
    note = serializers.CharField(allow_blank=True)
    largest_count = serializers.IntegerField()
    sides = CounterSideSerializer(many=True)
    ways_to_win = CounterWaySerializer(many=True)
    gauges = CounterGaugeSerializer(many=True)
    moves = CounterMoveSerializer(many=True)
    endings = CounterEndingSerializer(many=True, help_text="Of two that come at once, the first counts.")
