"""Staff, their links, the check of the floor rules, the briefing and the closing checklist."""

from rest_framework import serializers

from apps.api.serializers.common import IdField, Input, Output, ReasonSerializer
from apps.events.models import Role


class StaffAppointmentSerializer(Output):
    id = serializers.IntegerField()
    role = serializers.ChoiceField(Role.choices)


class StaffPersonSerializer(Output):
    id = serializers.IntegerField(help_text="Of the account.")
    name = serializers.CharField()


class StaffMemberSerializer(StaffPersonSerializer):
    is_member = serializers.BooleanField(
        help_text="Of the organization, and so an organizer with no appointment."
    )
    is_name_only = serializers.BooleanField()
    appointments = StaffAppointmentSerializer(many=True)


class StaffListingSerializer(Output):
    results = StaffMemberSerializer(many=True)
    duties = serializers.DictField(child=serializers.CharField(), help_text="What each role may do.")


class NewStaffAppointmentSerializer(ReasonSerializer):
    user = IdField(help_text="One of `staff/candidates/`.")
    role = serializers.ChoiceField(Role.choices)


class NewStaffInvitationSerializer(ReasonSerializer):
    role = serializers.ChoiceField(Role.choices)
    people = serializers.IntegerField(default=1, help_text="How many may join by it, up to 200.")
    hours = serializers.IntegerField(default=24, help_text="Until it expires, up to 2160.")


class StaffLinkSerializer(Output):
    token = serializers.CharField()
    url = serializers.CharField(help_text="The page for a browser.")
    expires_at = serializers.DateTimeField()


class StaffInvitationSerializer(StaffLinkSerializer):
    id = serializers.IntegerField()
    role = serializers.ChoiceField(Role.choices)
    people = serializers.IntegerField()
    used = serializers.IntegerField()


class NewSignInLinkSerializer(ReasonSerializer):
    user = IdField(help_text="A name-only account on this event's staff.")


class StaffOfferSerializer(Output):
    event = serializers.CharField()
    event_name = serializers.CharField()
    role = serializers.ChoiceField(Role.choices)
    duties = serializers.CharField()
    expires_at = serializers.DateTimeField()


class JoinStaffSerializer(Input):
    name = serializers.CharField(
        required=False, help_text="Without a token: the name for a name-only account."
    )


class JoinedStaffSerializer(Output):
    event = serializers.CharField()
    user = StaffPersonSerializer()
    secret = serializers.CharField(allow_null=True, help_text="An API token, for a name-only account.")


class FloorFindingSerializer(Output):
    key = serializers.CharField()
    clause = serializers.CharField()
    text = serializers.CharField()
    is_note = serializers.BooleanField(help_text="Worth a look, and needs no reason.")
    is_open = serializers.BooleanField()
    reason = serializers.CharField(help_text="With which the organizer went on, or empty.")


class NewFloorOverrideSerializer(ReasonSerializer):
    findings = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=20)


class StaffBriefingSerializer(Output):
    evacuation = serializers.CharField()
    equipment = serializers.CharField()
    contacts = serializers.CharField()
    notes = serializers.CharField()
    organizer_away = serializers.BooleanField()
    version = serializers.IntegerField()


class BriefingChangeSerializer(ReasonSerializer):
    evacuation = serializers.CharField(required=False, allow_blank=True)
    equipment = serializers.CharField(required=False, allow_blank=True)
    contacts = serializers.CharField(required=False, allow_blank=True)
    notes = serializers.CharField(required=False, allow_blank=True)
    organizer_away = serializers.BooleanField(required=False)
    version = serializers.IntegerField(required=False, help_text="As you saw it. A newer one gives `stale`.")


class ClosingItemSerializer(Output):
    key = serializers.CharField()
    clause = serializers.CharField()
    text = serializers.CharField()
    is_done = serializers.BooleanField()
    ticked_with = serializers.CharField(
        allow_null=True, help_text="The action that a tick needs. Null: derived."
    )
    ticked_by = serializers.CharField()


class ClosingTickSerializer(ReasonSerializer):
    item = serializers.CharField()
    done = serializers.BooleanField(default=True)
