"""Player numbers, records, suspensions and bans."""

from typing import Any

from rest_framework import serializers

from apps.accounts.models import Ban
from apps.api.serializers.common import IdField, Input, Output, require_one_of
from apps.api.serializers.publisher.office import EventBriefSerializer, ReportedPenaltySerializer, text_field
from apps.players.models import Suspension
from apps.publisher.discipline import MAX_NAMED_EVENTS, Term


class NumberHolderSerializer(Input):
    name = serializers.CharField()
    reading = text_field()
    email = text_field("Of the holder's account.")


class RegistrationSerializer(Output):
    number = serializers.CharField(source="shown_number")
    name = serializers.CharField()
    reading = serializers.CharField()
    email = serializers.CharField(source="account.email", allow_null=True)


class KnownPersonSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    organizer = serializers.CharField(source="organization.name")


class GivenNumberSerializer(Input):
    number = text_field("Leave it out to issue a new one.")


class SuspensionSerializer(Output):
    id = serializers.IntegerField()
    holder = RegistrationSerializer(source="registration")
    suspension_scope = serializers.ChoiceField(Suspension.Scope.choices, source="scope")
    events = EventBriefSerializer(many=True)
    until = serializers.DateField(allow_null=True)
    grounds = serializers.CharField()
    is_in_force = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    lifted_at = serializers.DateTimeField(allow_null=True)


class _TermSerializer(Input):
    years = serializers.IntegerField(required=False, help_text="From today. Send this or `until`.")
    until = serializers.DateField(
        required=False, allow_null=True, help_text="The last day. Null: until lifted."
    )
    grounds = serializers.CharField()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        require_one_of(attrs, "years", "until")
        term = Term(attrs.pop("years", None), attrs.pop("until", None))
        return attrs | {"term": term}


class NewSuspensionSerializer(_TermSerializer):
    number = serializers.CharField(required=False, help_text="Send this or `penalty`.")
    penalty = IdField(required=False, help_text="Whoever got it is issued a number if they have none.")
    suspension_scope = serializers.ChoiceField(Suspension.Scope.choices, source="scope", required=False)
    events = serializers.ListField(
        child=serializers.CharField(),
        required=False,
        max_length=MAX_NAMED_EVENTS,
        help_text="Slugs, with `named`.",
    )
    with_account = serializers.BooleanField(
        default=True, help_text="Also stop the account behind the penalised entry."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        require_one_of(attrs, "number", "penalty")
        return super().validate(attrs)


class StaffBanSerializer(Output):
    id = serializers.IntegerField()
    email = serializers.CharField(source="user.email", allow_null=True)
    organization = serializers.IntegerField(source="organization_id", allow_null=True)
    ban_scope = serializers.ChoiceField(Ban.Scope.choices, source="scope")
    until = serializers.DateField(allow_null=True)
    grounds = serializers.CharField()
    is_in_force = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    lifted_at = serializers.DateTimeField(allow_null=True)


class NewStaffBanSerializer(_TermSerializer):
    email = text_field("Of the account. Send this or `organization`.")
    organization = IdField(required=False)
    ban_scope = serializers.ChoiceField(Ban.Scope.choices, source="scope")


class RecordedEventSerializer(Output):
    event = EventBriefSerializer(source="entry.event")
    person = serializers.IntegerField(source="entry.person_id")
    name = serializers.CharField(source="entry.name")
    rank = serializers.IntegerField(source="standing.rank", allow_null=True)
    players = serializers.IntegerField()


class PersonRecordSerializer(Output):
    name = serializers.CharField()
    holder = RegistrationSerializer(source="registration", allow_null=True)
    events = RecordedEventSerializer(many=True, help_text="The latest 100 whose report was submitted.")
    penalties = ReportedPenaltySerializer(many=True, help_text="The latest 100.")
    suspensions = SuspensionSerializer(many=True)
