"""Losses by penalty, and marks on the standings. The penalties behind them are in apps.penalties."""

from django.db import models

from apps.pairings.models.matches import Match
from apps.players.models import Entry


class Forfeit(models.Model):
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="forfeits")
    is_match = models.BooleanField()  # otherwise one game
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="forfeits")  # null: the next
    step = models.PositiveSmallIntegerField(default=0)  # shared by two who lose the same game
    score = models.JSONField(null=True)  # of the games played before it
    was_carried = models.BooleanField(default=False)  # given between matches
    # It waits for a match later than this one. If none comes, it is served in this one.
    after = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+")
    voided_at = models.DateTimeField(null=True)


class Mark(models.Model):
    """A disqualification on the standings: the player is out, and cannot be brought back while this holds."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="marks")
    loses_rank = models.BooleanField()
    voided_at = models.DateTimeField(null=True)
