import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Organization, User
from apps.accounts.text import MAX_NAME_LENGTH, validate_name
from apps.infra.row_versions import version_of
from apps.rules import decks
from apps.rules.profiles import PROFILES, GameProfile


class _Owned(models.Model):
    """An organization's own. Those of a game's publisher are open to every organization."""

    organization = models.ForeignKey(Organization, models.PROTECT, related_name="+")
    game = models.CharField(_("Game"), max_length=40)
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH, validators=[validate_name])
    updated_at = models.DateTimeField(auto_now=True)
    voided_at = models.DateTimeField(null=True, blank=True)  # no longer offered; events that chose it keep it
    is_fixed_copy = models.BooleanField(default=False)  # as it was before an edit; in nobody's library

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name

    @property
    def profile(self) -> GameProfile:
        return PROFILES[self.game]


class CardPool(_Owned):
    """The cards that exist in a game."""

    stamp = models.UUIDField(default=uuid.uuid4)  # new with every change to its cards

    @property
    def version(self) -> str:
        """Of its settings. Each card has its own."""
        return version_of(self.name, self.voided_at is None)


class PoolCard(models.Model):
    """One card across all its printings."""

    pool = models.ForeignKey(CardPool, models.PROTECT, related_name="cards")
    key = models.TextField()  # name_key of its name
    name = models.TextField()
    reading = models.TextField(blank=True)
    type = models.TextField(blank=True)
    printings = models.JSONField(default=list, blank=True)
    sets = models.JSONField(default=list, blank=True)
    facts = models.JSONField(default=dict, blank=True)
    limits = models.JSONField(default=dict, blank=True)
    is_leader = models.BooleanField(default=False)
    search_text = models.TextField()  # loose keys of its name, reading and numbers, each after a space
    voided_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "key"], name="one_card_a_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def version(self) -> str:
        return version_of(vars(self.as_card()))

    def as_card(self) -> decks.Card:
        printings, sets = tuple(self.printings), tuple(self.sets)
        return decks.Card(
            self.name, self.reading, self.type, printings, sets, self.facts, self.limits, self.is_leader
        )


class CardFormat(_Owned):
    """The cards that an event allows, bans or limits, and its own construction limits (§3.5)."""

    pool = models.ForeignKey(CardPool, models.PROTECT, null=True, blank=True, related_name="formats")
    limits = models.JSONField(default=dict, blank=True)
    allowed = models.JSONField(default=list, blank=True)
    allowed_sets = models.JSONField(default=list, blank=True)
    banned = models.JSONField(default=list, blank=True)
    limited = models.JSONField(default=dict, blank=True)

    @property
    def version(self) -> str:
        return version_of(self.name, self.voided_at is None, self.pool_id, vars(self.as_format()))

    def as_format(self) -> decks.Format:
        return decks.Format(
            self.limits, tuple(self.allowed), tuple(self.allowed_sets), tuple(self.banned), self.limited
        )


class CardUpload(models.Model):
    """A file between its preview and its import. A user has one for each pool."""

    pool = models.ForeignKey(CardPool, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    content = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)
