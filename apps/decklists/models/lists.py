from django.db import models

from apps.accounts.models import User
from apps.cards.models import CardFormat, CardPool
from apps.events.models import Event
from apps.infra.row_versions import version_of
from apps.players.models import Entry

_LIVE = models.Q(voided_at=None)


class FormatChoice(models.Model):
    """The cards that an event is played with (§3.5): a format, or a pool alone.

    When either is edited after play has begun, the event gets a copy of it as it was. See fixing.py.
    """

    event = models.ForeignKey(Event, models.PROTECT, related_name="format_choices")
    card_format = models.ForeignKey(CardFormat, models.PROTECT, null=True, related_name="+")
    pool = models.ForeignKey(CardPool, models.PROTECT, null=True, related_name="+")
    fixed_format = models.ForeignKey(CardFormat, models.PROTECT, null=True, related_name="+")
    fixed_pool = models.ForeignKey(CardPool, models.PROTECT, null=True, related_name="+")
    fixed_at = models.DateTimeField(null=True)  # the start of play that the copies belong to
    voided_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event"], condition=_LIVE, name="one_format_an_event")]

    @property
    def format_in_force(self) -> CardFormat | None:
        return self.fixed_format or self.card_format

    @property
    def pool_in_force(self) -> CardPool | None:
        card_format = self.format_in_force
        return self.fixed_pool or (card_format and card_format.pool) or self.pool

    @property
    def version(self) -> str:
        return version_of(self.card_format_id, self.pool_id)


class ListVersionQuerySet(models.QuerySet["ListVersion"]):
    def current(self) -> "ListVersionQuerySet":
        return self.filter(voided_at=None)

    def of_players(self, event: Event) -> "ListVersionQuerySet":
        """The current list of each player who has a place."""
        return self.current().filter(event=event, entry__in=Entry.objects.live().filter(event=event))


class ListVersion(models.Model):
    """A player's decks as typed (§4.1.8). Problems are found on reading, as a pool or format can change."""

    event = models.ForeignKey(Event, models.PROTECT, related_name="deck_lists")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="deck_lists")
    number = models.PositiveIntegerField()
    texts = models.JSONField()  # by the key of each deck that the game has
    by_staff = models.BooleanField(default=False)
    is_open = models.BooleanField(default=False)  # given for the other players to read (§6.4)
    entered_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    voided_at = models.DateTimeField(null=True)  # a later version has taken its place

    objects = ListVersionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["entry"], condition=_LIVE, name="one_current_list_an_entry"),
            models.UniqueConstraint(fields=["entry", "number"], name="one_list_a_version"),
        ]


class ListTerms(models.Model):
    """What holds for every version of one player's list."""

    entry = models.OneToOneField(Entry, models.PROTECT, related_name="list_terms")
    may_be_published = models.BooleanField(default=False)  # by the player's own hand (§6.4)
    is_reopened = models.BooleanField(default=False)  # by the head judge, for one more version
