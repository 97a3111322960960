"""The clock, announcements and the venue's links."""

from rest_framework import serializers

from apps.api.serializers.common import MomentField, Output, ReasonSerializer


class AnnouncementSerializer(Output):
    id = serializers.IntegerField()
    text = serializers.CharField()
    created_at = serializers.DateTimeField()


class HallSerializer(Output):
    now = serializers.DateTimeField(help_text="The server's time.")
    round = serializers.IntegerField(allow_null=True)
    clock = serializers.CharField(help_text="`ready`, `running`, `paused`, or empty with no round.")
    ends_at = serializers.DateTimeField(allow_null=True, help_text="For staff, and where phones may show it.")
    seconds_left = serializers.IntegerField(
        allow_null=True, help_text="The same, while the clock stands still."
    )
    break_until = serializers.DateTimeField(allow_null=True)
    next_round_at = serializers.DateTimeField(allow_null=True)
    next_round = serializers.IntegerField(allow_null=True, help_text="The round that starts then.")
    announcements = AnnouncementSerializer(many=True)


class CorrectClockSerializer(ReasonSerializer):
    seconds_left = serializers.IntegerField()


class MomentSerializer(ReasonSerializer):
    at = MomentField(allow_null=True, help_text="Null clears it.")


class CallOffSerializer(ReasonSerializer):
    text = serializers.CharField(allow_blank=True, help_text="What everyone is told.")


class NewAnnouncementSerializer(CallOffSerializer):
    by_mail = serializers.BooleanField(default=False)
    covers_changes = serializers.BooleanField(default=False, help_text="It tells of the changed regulation.")


class CodesSerializer(Output):
    venue = serializers.CharField(help_text="For `/e/SLUG/here/CODE/`.")
    screen = serializers.CharField(help_text="For `/e/SLUG/screen/CODE/`.")
    invitation = serializers.CharField(help_text="For `/e/SLUG/invitation/CODE/`.")
