"""The judges' table grid: tables, calls, extensions and the end of the round."""

from rest_framework import serializers

from apps.api.serializers.common import IdField, Input, MomentField, Output, ReasonSerializer
from apps.api.serializers.judging.penalties import PenaltySerializer
from apps.api.serializers.rounds.rounds import MatchSerializer
from apps.penalties.models import Call, Extension

_AT = "When it was entered, if it is sent later."


class CallSerializer(Output):
    id = serializers.IntegerField()
    match = serializers.IntegerField(source="match_id")
    table = serializers.IntegerField(source="match.table")
    player = serializers.IntegerField(source="entry_id", allow_null=True, help_text="Who called.")
    state = serializers.CharField(help_text=", ".join(Call.State.values))
    judge = serializers.CharField(source="judge.name", default=None, allow_null=True)
    ruling = serializers.CharField()
    head_judge = serializers.CharField(source="head_judge.name", default=None, allow_null=True)
    final_ruling = serializers.CharField()
    created_at = serializers.DateTimeField()


class ExtensionSerializer(Output):
    id = serializers.IntegerField()
    match = serializers.IntegerField(source="match_id")
    minutes = serializers.IntegerField()
    state = serializers.CharField(help_text=", ".join(Extension.State.values))


class FloorTableSerializer(Output):
    match = MatchSerializer(source="view")
    state = serializers.CharField(help_text="playing, reported, calling, extended, extra_turns or done")
    call = CallSerializer(allow_null=True, help_text="The open one.")
    extension = serializers.IntegerField(help_text="Minutes granted in all.")
    ends_at = serializers.DateTimeField(allow_null=True, help_text="While the clock runs.")
    overtime = serializers.CharField(help_text="The state of the end-of-round panel.")
    away = serializers.ListField(
        child=serializers.IntegerField(), help_text="Players who have left the table."
    )
    watched = serializers.ListField(child=serializers.IntegerField())
    games_lost = serializers.ListField(
        child=serializers.IntegerField(), help_text="A player for each game lost by penalty."
    )


class TableSheetSerializer(Output):
    table = FloorTableSerializer()
    calls = CallSerializer(many=True)
    extensions = ExtensionSerializer(many=True)
    earlier_penalties = PenaltySerializer(many=True, help_text="Of both players.")
    overtime_steps = serializers.ListField(
        child=serializers.CharField(), help_text="Those that can come next."
    )


class ZoneSerializer(Input):
    name = serializers.CharField()
    tables = serializers.CharField(help_text="Such as 1-20, 31-50.")


class ZonesSerializer(Input):
    zones = ZoneSerializer(many=True)


class JudgesFloorSerializer(Output):
    round = serializers.IntegerField(allow_null=True, help_text="The running one.")
    zones = ZoneSerializer(many=True)
    tables = FloorTableSerializer(many=True)
    calls = CallSerializer(many=True, help_text="Open ones, in the whole hall.")
    extensions = ExtensionSerializer(many=True, help_text="Offered to the head judge.")
    penalties = PenaltySerializer(many=True, help_text="Waiting for the head judge.")


class FinalRulingSerializer(ReasonSerializer):
    text = serializers.CharField(default="", allow_blank=True, help_text="For staff only.")
    at = MomentField(default=None, help_text=_AT)


class RulingSerializer(FinalRulingSerializer):
    call = IdField(
        default=None, allow_null=True, help_text="Without it, the table's open call or a raised hand."
    )


class AtTableSerializer(ReasonSerializer):
    player = IdField()


class ReturnSerializer(AtTableSerializer):
    at = MomentField(default=None, help_text=_AT)


class LeaveSerializer(ReturnSerializer):
    opponent_agrees = serializers.BooleanField()


class NewExtensionSerializer(ReasonSerializer):
    minutes = serializers.IntegerField()
    only_ask = serializers.BooleanField(default=False, help_text="A judge asks the head judge for it.")


class ExtensionDecisionSerializer(ReasonSerializer):
    granted = serializers.BooleanField()
    minutes = serializers.IntegerField(default=None, help_text="In place of those offered.")


class OvertimeStepSerializer(ReasonSerializer):
    step = serializers.CharField(default="", help_text="One of the table's `overtime_steps`.")
    life = serializers.ListField(
        child=serializers.IntegerField(min_value=-(10**9), max_value=10**9),
        min_length=2,
        max_length=2,
        default=None,
        help_text="Of `a` and `b`, in place of a step, where `level` is among the steps.",
    )
    seen = serializers.CharField(default=None, help_text="The table's `overtime` as the sender saw it.")
    at = MomentField(default=None, help_text=_AT)


class OwnCallSerializer(Input):
    match = IdField()


class OwnPenaltySerializer(Output):
    level = serializers.IntegerField()
    level_name = serializers.CharField()
    infraction = serializers.CharField()
    infraction_name = serializers.CharField()
    clause = serializers.CharField()
    is_ejected = serializers.BooleanField()
    is_pending = serializers.BooleanField(help_text="It applies to the next match.")


class OwnJudgingSerializer(Output):
    penalties = OwnPenaltySerializer(many=True, source="notes")
    call = serializers.CharField(
        source="at_table.call", help_text="The state of the table's latest, or empty."
    )
    extension = serializers.IntegerField(source="at_table.extension", help_text="Minutes.")
    games_lost = serializers.IntegerField(
        source="at_table.games_lost", help_text="By penalty, in this match."
    )
    games_given = serializers.IntegerField(source="at_table.games_given", help_text="The opponent's.")
