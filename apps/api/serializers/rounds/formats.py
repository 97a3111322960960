from rest_framework import serializers

from apps.api.serializers.common import Input, Output, ReasonSerializer
from apps.api.serializers.players import PlayerSerializer
from apps.api.serializers.rounds.rounds import MatchSerializer
from apps.rules.cut import Verdict
from apps.rules.results_file import MAX_PLAYERS


class SeedSerializer(Input):
    player = serializers.IntegerField()
    seed = serializers.IntegerField(
        allow_null=True, help_text="Where the bracket is placed by hand, a line of it."
    )


class NewSeedsSerializer(ReasonSerializer):
    seeds = serializers.ListField(child=SeedSerializer(), max_length=MAX_PLAYERS)


class PlaceSerializer(Output):
    player = serializers.IntegerField()
    group = serializers.IntegerField()
    seed = serializers.IntegerField()


class CornerSerializer(Output):
    player = serializers.IntegerField(allow_null=True)
    is_pending = serializers.BooleanField(help_text="With no player and nothing pending, nobody comes.")
    comes_from = serializers.CharField(source="source", allow_null=True, help_text="Another box's slot.")
    as_loser = serializers.BooleanField()


class BoxSerializer(Output):
    slot = serializers.CharField()
    section = serializers.CharField(source="slot.section")
    corners = CornerSerializer(many=True)
    table = serializers.IntegerField(source="bout.table", allow_null=True)
    winner = serializers.IntegerField(allow_null=True)


class HolderSerializer(Output):
    table = serializers.IntegerField()
    player = PlayerSerializer()


class FloorSerializer(Output):
    playing = MatchSerializer(many=True)
    holders = HolderSerializer(many=True, help_text="Who keeps a table, and waits there for an opponent.")
    waiting = PlayerSerializer(many=True, help_text="The queue, first in line first.")
    recent = MatchSerializer(many=True)


class NewMatchSerializer(ReasonSerializer):
    a = serializers.IntegerField()
    b = serializers.IntegerField()


class CutRowSerializer(Output):
    player = serializers.IntegerField(source="player.id")
    name = serializers.CharField(source="player.name")
    rank = serializers.IntegerField()
    points = serializers.IntegerField()
    verdict = serializers.ChoiceField([verdict.value for verdict in Verdict])
    why = serializers.CharField()


class TieSerializer(Output):
    group = serializers.IntegerField()
    players = PlayerSerializer(many=True)
    places = serializers.IntegerField()


class CutSerializer(Output):
    groups = serializers.ListField(child=CutRowSerializer(many=True))
    ties = TieSerializer(many=True)
    seeds = serializers.ListField(
        child=serializers.IntegerField(), help_text="Those who go through, best first."
    )


class StartCutSerializer(ReasonSerializer):
    seeds = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        max_length=MAX_PLAYERS,
        help_text="As you previewed them.",
    )
    after_round = serializers.IntegerField(required=False, help_text="The qualifier's last round to count.")
    publish = serializers.BooleanField(default=False)


class LotSerializer(ReasonSerializer):
    players = serializers.ListField(
        child=serializers.IntegerField(), max_length=MAX_PLAYERS, help_text="One whole tie."
    )
    drawn_by_hand = serializers.BooleanField(default=False, help_text="`players` is then in the order drawn.")


class DeclineSerializer(ReasonSerializer):
    player = serializers.IntegerField()
    declines = serializers.BooleanField(default=True)
