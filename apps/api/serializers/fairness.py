from rest_framework import serializers

from apps.api.serializers.common import Output
from apps.api.serializers.entries import LotteryDrawSerializer
from apps.pairings.models import Amendment
from apps.rules.checker import FaultKind


def _one_of(values: list[str]) -> str:
    return "One of " + ", ".join(f"`{value}`" for value in values) + "."


class RecordedPlayerSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField(source="label", allow_null=True, help_text="Null for a removed entry.")


class RecordedResultSerializer(Output):
    kind = serializers.CharField(help_text="`played` or `walkover`.")
    outcome = serializers.CharField(help_text="`a`, `b`, `draw` or `double_loss`.")
    score = serializers.ListField(child=serializers.IntegerField(), allow_null=True)
    advances = serializers.IntegerField(allow_null=True, help_text="The seat, 0 or 1, that a decider chose.")


class RecordedTableSerializer(Output):
    table = serializers.IntegerField(allow_null=True)
    players = RecordedPlayerSerializer(many=True)
    result = RecordedResultSerializer(allow_null=True, help_text="Only in a correction.")


class RecordedChangeSerializer(Output):
    kind = serializers.CharField(help_text=_one_of(Amendment.Kind.values))
    at = serializers.DateTimeField()
    seed = serializers.IntegerField(allow_null=True, help_text="A re-pair's is null until the event ends.")
    bends = serializers.ListField(child=serializers.CharField(help_text=_one_of(list(FaultKind))))
    before = RecordedTableSerializer(many=True)
    after = RecordedTableSerializer(many=True)


class RecordedRoundSerializer(Output):
    number = serializers.IntegerField(source="round.number")
    stage = serializers.IntegerField(source="round.stage.number")
    seed = serializers.IntegerField(source="round.seed", allow_null=True)
    redraws = serializers.IntegerField(help_text="Discarded drafts, rounds taken back, and pairing again.")
    imported = serializers.BooleanField(source="is_imported")
    changes = RecordedChangeSerializer(many=True)


class RecordedLotSerializer(Output):
    after_round = serializers.IntegerField()
    seed = serializers.IntegerField(allow_null=True, help_text="Null for a physical draw.")
    order = RecordedPlayerSerializer(many=True)
    redraws = serializers.IntegerField(help_text="Earlier lots that any of these players was in.")


class StageSeedSerializer(Output):
    stage = serializers.IntegerField()
    commitment = serializers.CharField()
    seed = serializers.IntegerField(allow_null=True, help_text="Null until the event ends.")


class ArrivalSerializer(Output):
    at = serializers.DateTimeField()
    rounds = serializers.IntegerField(help_text="How many were published by then.")


class FairnessSerializer(Output):
    rounds = RecordedRoundSerializer(many=True)
    lottery = LotteryDrawSerializer(allow_null=True)
    cut_lots = RecordedLotSerializer(many=True)
    stage_seeds = StageSeedSerializer(many=True)
    arrival = ArrivalSerializer(
        allow_null=True, help_text="The latest import from an event file, which can be edited."
    )
