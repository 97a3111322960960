"""The publisher's office: its members, applications, event reports and complaints."""

from rest_framework import serializers

from apps.api.serializers.common import IdField, Input, Output
from apps.publisher.models import Application


def text_field(help_text: str = "") -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, help_text=help_text)


class PublisherSerializer(Output):
    game = serializers.CharField()
    organization = serializers.IntegerField(source="organization_id")
    name = serializers.CharField(source="organization.name")
    contact = serializers.CharField()


class NamedPublisherSerializer(PublisherSerializer):
    member_link = serializers.CharField(
        allow_null=True, help_text="A path that admits one member, within 7 days."
    )


class NamingSerializer(Input):
    organization = IdField(required=False)
    name = text_field("Of a new organization, in place of `organization`.")


class OrganizationChoiceSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    member_email = serializers.CharField(allow_null=True)


class OfficeMemberSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    email = serializers.CharField()


class OfficeSerializer(NamedPublisherSerializer):
    members = OfficeMemberSerializer(many=True)


class OfficeContactSerializer(Input):
    contact = serializers.CharField(allow_blank=True)


class EventBriefSerializer(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    date = serializers.DateField()
    organization = serializers.IntegerField(source="organization_id")
    organizer = serializers.CharField(source="organization.name")


class OverseenEventSerializer(EventBriefSerializer):
    is_sanctioned = serializers.BooleanField()
    is_waiting = serializers.BooleanField(help_text="An application waits for an answer.")
    is_reported = serializers.BooleanField()


class ApplicationSerializer(Output):
    id = serializers.IntegerField()
    application_state = serializers.ChoiceField(Application.State.choices, source="state")
    is_change = serializers.BooleanField()
    terms = serializers.DictField(
        help_text="The regulation as it was sent, by the names of the event's settings."
    )
    message = serializers.CharField()
    answer = serializers.CharField()
    created_at = serializers.DateTimeField()
    answered_at = serializers.DateTimeField(allow_null=True)


class PublicSanctionSerializer(Output):
    publisher = PublisherSerializer(source="office", allow_null=True)
    is_sanctioned = serializers.BooleanField()
    is_pool_agreed = serializers.BooleanField()
    unagreed = serializers.ListField(
        child=serializers.CharField(), help_text="Settings changed since the agreement."
    )


class SanctionSerializer(PublicSanctionSerializer):
    needs_pool_agreed = serializers.BooleanField()
    applications = ApplicationSerializer(many=True, help_text="Newest first.")
    submitted_at = serializers.DateTimeField(source="submission.created_at", allow_null=True)
    has_changed_since_submission = serializers.BooleanField()


class NewApplicationSerializer(Input):
    message = text_field()


class ApplicationAnswerSerializer(Input):
    application = IdField()
    agrees = serializers.BooleanField()
    answer = text_field("Required to decline.")


class RevokingSerializer(Input):
    answer = serializers.CharField()


class SubmissionSerializer(Input):
    remarks = text_field()


class ReportFactSerializer(Output):
    item = serializers.CharField()
    text = serializers.CharField()


class ReportedPenaltySerializer(Output):
    id = serializers.IntegerField()
    event = EventBriefSerializer()
    at = serializers.DateTimeField()
    person = serializers.IntegerField()
    name = serializers.CharField()
    player_number = serializers.CharField()
    is_spectator = serializers.BooleanField()
    round = serializers.IntegerField(allow_null=True)
    level = serializers.IntegerField(help_text="2 to 7, as in §10.1.")
    is_ejected = serializers.BooleanField()
    penalty = serializers.CharField()
    infraction = serializers.CharField()
    note = serializers.CharField()
    judge = serializers.CharField()
    is_rescinded = serializers.BooleanField()


class ReportedOverrideSerializer(Output):
    at = serializers.DateTimeField()
    actor = serializers.CharField()
    text = serializers.CharField()
    reason = serializers.CharField()


class ReportedChangeSerializer(Output):
    at = serializers.DateTimeField()
    round = serializers.IntegerField()
    change = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()
    actor = serializers.CharField()
    reason = serializers.CharField()


class ReportedPrizeSerializer(Output):
    name = serializers.CharField()
    terms = serializers.CharField()
    quantity = serializers.IntegerField()
    handed_over = serializers.IntegerField()
    left = serializers.IntegerField()


class ReportedStandingSerializer(Output):
    rank = serializers.IntegerField(allow_null=True)
    group = serializers.IntegerField(allow_null=True)
    person = serializers.IntegerField()
    name = serializers.CharField()
    player_number = serializers.CharField()
    points = serializers.IntegerField()
    wins = serializers.IntegerField()
    losses = serializers.IntegerField()
    draws = serializers.IntegerField()
    omwp = serializers.FloatField(allow_null=True)
    oomwp = serializers.FloatField(allow_null=True)
    dropped = serializers.BooleanField()


class MatchInReportSerializer(Output):
    round = serializers.IntegerField()
    table = serializers.IntegerField(allow_null=True)
    a = serializers.CharField()
    b = serializers.CharField()
    result = serializers.CharField()


class EventReportSerializer(Output):
    """Until the report is submitted, the publisher gets a sanctioned event's `penalties` alone."""

    summary = ReportFactSerializer(many=True, required=False)
    penalties = ReportedPenaltySerializer(many=True, required=False)
    overrides = ReportedOverrideSerializer(many=True, required=False)
    changes = ReportedChangeSerializer(many=True, required=False)
    prizes = ReportedPrizeSerializer(many=True, required=False)
    standings = ReportedStandingSerializer(many=True, required=False)
    matches = MatchInReportSerializer(many=True, required=False)


class NewComplaintSerializer(Input):
    text = serializers.CharField()
    reply_to = text_field()


class ComplaintRouteSerializer(Output):
    is_heard = serializers.BooleanField(help_text="Whether a complaint can be sent here.")
    contact = serializers.CharField(help_text="Where to write otherwise, if the publisher has said.")


class ComplaintSerializer(Output):
    id = serializers.UUIDField()
    event = EventBriefSerializer()
    name = serializers.CharField(source="entry.name")
    text = serializers.CharField()
    reply_to = serializers.CharField()
    created_at = serializers.DateTimeField()
    note = serializers.CharField()
    closed_at = serializers.DateTimeField(allow_null=True)


class ComplaintHandlingSerializer(Input):
    closed = serializers.BooleanField()
    note = text_field()
