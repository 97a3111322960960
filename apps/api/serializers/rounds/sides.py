"""Changing sides, and the figures by side."""

from rest_framework import serializers

from apps.api.serializers.common import IdField, Input, Output, ReasonSerializer


class OwnSideSerializer(Input):
    side = serializers.CharField(max_length=16, help_text="Such as `corp` or `runner`.")


class PlayerSideSerializer(ReasonSerializer, OwnSideSerializer):
    player = IdField(help_text="The opponent gets the other side.")


class WinShareSerializer(Output):
    key = serializers.CharField()
    name = serializers.CharField()
    wins = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True)


class WayShareSerializer(Output):
    key = serializers.CharField(source="share.key")
    name = serializers.CharField(source="share.name")
    wins = serializers.IntegerField(source="share.wins")
    rate = serializers.FloatField(source="share.rate", allow_null=True, help_text="Of `games_with_way`.")
    by_side = WinShareSerializer(many=True)


class StageStatisticsSerializer(Output):
    stage = serializers.IntegerField(help_text="2 is the top cut.")
    games = serializers.IntegerField(help_text="Those whose sides are known, drawn ones included.")
    drawn = serializers.IntegerField()
    sides = WinShareSerializer(many=True)
    games_with_way = serializers.IntegerField()
    ways = WayShareSerializer(many=True)
