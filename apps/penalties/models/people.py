"""The watch list and removals from the venue. Neither is a penalty."""

from django.db import models

from apps.events.models import Event
from apps.players.models import Entry, Person


class Concern(models.Model):
    """A note about a person: what a watch list entry and a removal from the venue share."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="+")
    person = models.ForeignKey(Person, models.PROTECT, related_name="+")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="+")  # null: a spectator
    note = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def name(self) -> str:
        return (self.entry or self.person).name


class Watch(Concern):
    """§9.8"""


class Removal(Concern):
    """Sent home or kept out, for health or safety (§8.10)."""
