from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Organization, User
from apps.accounts.text import MAX_NAME_LENGTH, validate_name
from apps.events.models import Event


class Person(models.Model):
    """Lasts across events, needs no account, and is private to the organization."""

    organization = models.ForeignKey(Organization, models.PROTECT, related_name="people")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="people")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    reading = models.CharField(max_length=MAX_NAME_LENGTH, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)


class EntryQuerySet(models.QuerySet["Entry"]):
    def live(self) -> "EntryQuerySet":
        return self.filter(voided_at=None)

    def active(self) -> "EntryQuerySet":
        return self.live().filter(dropped_at=None)


class Entry(models.Model):
    """A person in one event, under the name shown there."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="entries")
    person = models.ForeignKey(Person, models.PROTECT, related_name="entries")
    number = models.PositiveIntegerField()  # tells two players of one name apart; never reused
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH, validators=[validate_name])
    reading = models.CharField(
        _("Reading"), max_length=MAX_NAME_LENGTH, blank=True, validators=[validate_name]
    )
    source_id = models.TextField(blank=True)  # the id in the results file that it came from
    seed = models.PositiveIntegerField(null=True, blank=True)  # as the organizer set it
    created_at = models.DateTimeField(auto_now_add=True)
    attended_at = models.DateTimeField(null=True, blank=True)
    dropped_at = models.DateTimeField(null=True, blank=True)
    voided_at = models.DateTimeField(null=True, blank=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["event", "name"])]
        constraints = [
            models.UniqueConstraint(fields=["event", "number"], name="one_entry_a_number"),
            models.UniqueConstraint(
                fields=["event", "person"], condition=models.Q(voided_at=None), name="one_live_entry_a_person"
            ),
        ]

    def __str__(self) -> str:
        return self.name
