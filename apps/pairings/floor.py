"""Tables that run by themselves: free play, winner stays and loser stays (§3.1.2)."""

from itertools import count

from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, command
from apps.events.guards import require_unfinished
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.events.refusals import Invalid, Refusal, Stale
from apps.pairings import jobs
from apps.pairings.models import Match, Result, Round, Seat
from apps.pairings.selectors.rounds import active_job, latest_round, open_matches, open_tables
from apps.pairings.storage import NewMatch, store_matches, void_matches
from apps.players.selectors import entry_in


def open_floor(event: Event) -> Round | None:
    round_ = latest_round(event)
    return round_ if round_ and round_.is_running and round_.stage.rules.is_continuous else None


def refill_tables(write: EventWrite) -> None:
    """Has the queue seated. A job that is waiting already will see this change too."""
    if (round_ := open_floor(write.scope)) is None:
        return
    write.raise_revision(Revision.PAIRINGS)
    if "tables" not in round_.stage.rules.options:
        return
    if (job := active_job(round_.stage)) is None:
        jobs.queue_job(write, round_.stage, round_.number, publish=True, round=round_)
    elif job.is_stuck:
        jobs.retry_job(write, job)


def resume_floor(write: EventWrite) -> None:
    """Puts back the matches that the end of the event cut short, and so the queue too."""
    round_ = latest_round(write.scope)
    if round_ is None or not round_.stage.rules.is_continuous:
        return
    accepted = Result.objects.filter(match__round=round_, voided_at=None)
    cut_short = round_.matches.filter(ended_at=round_.closed_at).exclude(pk__in=accepted.values("match"))
    Seat.objects.filter(match__in=cut_short).update(ended_at=None)
    cut_short.update(ended_at=None)
    round_.closed_at = None
    round_.save(update_fields=["closed_at"])
    refill_tables(write)


def unseat_follower(match: Match) -> None:
    """A changed result changes who stays, so the match that was seated on the old one is taken back."""
    following = (
        match.round.matches.filter(table=match.table, pk__gt=match.pk, voided_at=None).order_by("pk").first()
    )
    if following and following.ended_at is None and "tables" in match.round.stage.rules.options:
        void_matches(Match.objects.filter(pk=following.pk))


@command(Action.ENTER_RESULT)
def start_match(write: EventWrite, first: int, second: int) -> Done:
    """Seat two players who have chosen each other, at the first free table."""
    require_unfinished(write)
    round_ = open_floor(write.scope)
    if round_ is None or "tables" in round_.stage.rules.options:
        raise Refusal(gettext("Players choose their opponents only in free play, once the tables are open."))
    if first == second:
        raise Invalid(gettext("Choose two different players."))
    for entry in (entry_in(write.scope, first), entry_in(write.scope, second)):
        if entry.dropped_at or Seat.objects.filter(entry=entry, match__in=open_matches(round_)).exists():
            raise Stale(gettext("%(name)s is playing, or has left.") % {"name": entry.name})
    in_use = set(open_tables(round_))
    table = next(number for number in count(1) if number not in in_use)
    (match,) = store_matches(round_, [NewMatch((first, second), table)])
    write.raise_revision(Revision.PAIRINGS)
    return Done(
        "tables.seated", {"match": match.pk, "started": [{"table": table, "entries": [first, second]}]}
    )
