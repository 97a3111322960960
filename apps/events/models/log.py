from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from apps.accounts.models import ApiToken, Organization, User
from apps.events.models.event import Event


class Audience(models.TextChoices):
    STAFF = "staff"
    ORGANIZATION = "organization"


class LogEntry(models.Model):
    """One write. It holds ids and no names, so that erasing a person leaves it whole."""

    organization = models.ForeignKey(Organization, models.PROTECT, null=True, related_name="+")
    event = models.ForeignKey(Event, models.PROTECT, null=True, related_name="log")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # null: the system
    token = models.ForeignKey(ApiToken, models.PROTECT, null=True, related_name="+")
    player = models.PositiveBigIntegerField(null=True)  # the entry that acted for itself
    kind = models.CharField(max_length=64)
    subject = models.JSONField(default=dict)
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    audience = models.CharField(max_length=32, choices=Audience)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["event", "-id"]), models.Index(fields=["event", "kind"])]


class LogText(models.Model):
    """What people typed for a log entry, kept apart from it."""

    entry = models.OneToOneField(LogEntry, models.PROTECT, related_name="text")
    reason = models.TextField(blank=True)
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)


class RequestReceipt(models.Model):
    """The outcome of a request that carried a key, for answering the same request again."""

    scope = models.CharField(max_length=64)
    actor = models.CharField(max_length=64)
    key = models.CharField(max_length=200)
    fingerprint = models.CharField(max_length=64)
    outcome = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scope", "actor", "key"], name="one_receipt_a_key")]
