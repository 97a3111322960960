"""Table numbers: ranges, fixed seats and feature tables."""

from rest_framework import serializers

from apps.api.serializers.common import Output, ReasonSerializer


class NewTablePlanSerializer(ReasonSerializer):
    table_ranges = serializers.CharField(
        allow_blank=True, help_text="The tables to use, in order, such as `1-20, 31-50`. Empty counts from 1."
    )
    feature_tables = serializers.CharField(
        allow_blank=True, help_text="Tables that are left empty, for staff to move a match to."
    )


class FixedSeatSerializer(Output):
    player = serializers.IntegerField()
    table = serializers.IntegerField()


class TablePlanSerializer(Output):
    table_ranges = serializers.CharField()
    feature_tables = serializers.CharField()
    fixed_seats = FixedSeatSerializer(many=True)


class NewSeatSerializer(ReasonSerializer):
    table = serializers.IntegerField(allow_null=True, help_text="Null frees the player.")


class MoveSerializer(ReasonSerializer):
    table = serializers.IntegerField()


class LockSerializer(ReasonSerializer):
    locked = serializers.BooleanField()
