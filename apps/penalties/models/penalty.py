from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import User
from apps.events.models import Event
from apps.pairings.models import Match
from apps.players.models import Entry, Person
from apps.rules.penalties import INFRACTIONS, LEVEL_NAMES, REPORTED_FROM, Level


class PenaltyQuerySet(models.QuerySet["Penalty"]):
    def in_force(self) -> "PenaltyQuerySet":
        return self.filter(status=Penalty.Status.GIVEN)

    def reported(self) -> "PenaltyQuerySet":
        """What the publisher must hear of (§10.1)."""
        return self.in_force().filter(level__gte=REPORTED_FROM)


class Penalty(models.Model):
    class Status(models.TextChoices):
        PROPOSED = "proposed", _("Waits for the head judge")
        GIVEN = "given", _("In force")
        DECLINED = "declined", _("Declined by the head judge")
        RESCINDED = "rescinded", _("Rescinded")

    event = models.ForeignKey(Event, models.PROTECT, related_name="penalties")
    person = models.ForeignKey(Person, models.PROTECT, related_name="penalties")
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="penalties")  # null: a spectator
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+")  # where they sat then
    infraction = models.CharField(max_length=32)
    level = models.PositiveSmallIntegerField()
    is_ejected = models.BooleanField(default=False)  # level 7, alone or added to 5 or 6
    minutes_late = models.PositiveSmallIntegerField(null=True)
    note = models.TextField(blank=True)  # for staff and the publisher, never the player
    status = models.CharField(max_length=16, choices=Status)
    given_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = PenaltyQuerySet.as_manager()

    @property
    def infraction_name(self) -> str:
        return gettext(INFRACTIONS[self.infraction].name)

    @property
    def level_name(self) -> str:
        name = gettext(LEVEL_NAMES[Level(self.level)])
        is_added = self.is_ejected and self.level != Level.EJECTION
        return f"{name} + {gettext(LEVEL_NAMES[Level.EJECTION])}" if is_added else name

    @property
    def clause(self) -> str:
        return Level(self.level).clause
