"""When the regulation lets a player drop (§3.6, §6.3)."""

from django.utils.translation import gettext

from apps.events.models import Event
from apps.pairings.models import Match, Result, Round
from apps.players.models import Entry


def must_finish_match(event: Event, entry: Entry) -> bool:
    """A player is between rounds from their match's result until the next round is published."""
    if not event.regulation.drops_between_rounds_only:
        return False
    running = Round.objects.published().filter(event=event, closed_at=None)
    own = Match.objects.filter(round__in=running, seats__entry=entry, seats__voided_at=None).exclude(
        table=None
    )
    decided = Result.objects.filter(match__in=own, voided_at=None).values("match")
    match = own.exclude(pk__in=decided).select_related("round__stage").first()
    return match is not None and not match.round.stage.rules.is_continuous


def drop_warning(event: Event, entry: Entry) -> str:
    """For staff, who may go on with a reason. Empty where the regulation allows this drop now."""
    if not event.regulation.drops_allowed:
        return gettext("The regulation allows no drops.")
    if must_finish_match(event, entry):
        message = gettext("The regulation allows drops only between rounds, and %(name)s is in a match.")
        return message % {"name": entry.name}
    return ""
