from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.events.models import Event
from apps.rules.match_formats import BEST_OF_THREE, MATCH_FORMATS, ONE_GAME, MatchFormat
from apps.rules.rounds import MAX_ROUNDS

MATCH_FORMAT_CHOICES = [(ONE_GAME.key, _("One game")), (BEST_OF_THREE.key, _("Best of three"))]


class Stage(models.Model):
    """A part of an event with one format and standings of its own."""

    class Format(models.TextChoices):
        SWISS = "swiss", _("Swiss")

    event = models.ForeignKey(Event, models.PROTECT, related_name="stages")
    number = models.PositiveSmallIntegerField()
    format = models.CharField(_("Format"), max_length=32, choices=Format, default=Format.SWISS)
    match_format = models.CharField(_("Match format"), max_length=32, choices=MATCH_FORMAT_CHOICES)
    minutes = models.PositiveSmallIntegerField(
        _("Minutes for a match"), validators=[MinValueValidator(1), MaxValueValidator(600)]
    )
    # Empty: as recommended for the players, and settled when round 1 is published.
    planned_rounds = models.PositiveSmallIntegerField(
        _("Number of rounds"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_ROUNDS)],
    )
    open_ended = models.BooleanField(_("No set number of rounds"), default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="one_stage_a_number")]


class Group(models.Model):
    """Players who are paired and ranked among themselves. An undivided stage has one."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="groups")
    number = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_group_a_number")]


class RoundQuerySet(models.QuerySet["Round"]):
    def live(self) -> "RoundQuerySet":
        return self.filter(voided_at=None)

    def published(self) -> "RoundQuerySet":
        return self.live().exclude(published_at=None)


class RoundManager(models.Manager["Round"]):
    def get_queryset(self) -> RoundQuerySet:
        return RoundQuerySet(self.model, using=self._db).defer("as_paired")  # it grows with the field

    def live(self) -> RoundQuerySet:
        return self.get_queryset().live()

    def published(self) -> RoundQuerySet:
        return self.get_queryset().published()


class Round(models.Model):
    event = models.ForeignKey(Event, models.PROTECT, related_name="rounds")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="rounds")
    number = models.PositiveSmallIntegerField()  # runs through the whole event
    # Fixed at publication: a running round's format and length cannot change (§3.4).
    match_format = models.CharField(max_length=32, choices=MATCH_FORMAT_CHOICES)
    minutes = models.PositiveSmallIntegerField()

    seed = models.BigIntegerField(null=True)
    digest = models.CharField(max_length=64, blank=True)
    as_paired = models.JSONField(null=True)  # in the results file's shape, with entry ids
    notes = models.JSONField(default=list)

    created_at = models.DateTimeField(auto_now_add=True)
    published_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    voided_at = models.DateTimeField(null=True)

    objects = RoundManager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["event", "number"], condition=models.Q(voided_at=None), name="one_live_round_a_number"
            )
        ]

    @property
    def is_draft(self) -> bool:
        return self.published_at is None

    @property
    def is_running(self) -> bool:
        return self.published_at is not None and self.closed_at is None

    @property
    def state(self) -> str:
        return "draft" if self.is_draft else "running" if self.is_running else "closed"

    @property
    def match_rules(self) -> MatchFormat:
        return MATCH_FORMATS[self.match_format]
