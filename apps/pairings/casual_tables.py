"""Casual tables, where matches start without rounds: free play, winner stays and loser stays (§3.1.2)."""

from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, command
from apps.events.guards import require_unfinished
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.infra.errors import Invalid, Refusal, Stale
from apps.pairings import jobs
from apps.pairings.models import Match, Round, Seat
from apps.pairings.round_transitions import mark_running_again
from apps.pairings.scores.carried_losses import serve_pending
from apps.pairings.selectors.rounds import active_job, latest_round, open_matches, open_tables
from apps.pairings.selectors.seating import table_plan_of
from apps.pairings.sides import with_sides
from apps.pairings.storage import NewMatch, insert_matches, void_matches
from apps.pairings.suspended_players import drop_suspended
from apps.players.selectors import entry_in
from apps.players.suspensions import require_not_suspended


def open_casual_tables(event: Event) -> Round | None:
    round_ = latest_round(event)
    return round_ if round_ and round_.is_running and round_.stage.rules.is_continuous else None


def refill_tables(write: EventWrite) -> None:
    """Has the queue seated. A job that is waiting already will see this change too."""
    if (round_ := open_casual_tables(write.scope)) is None:
        return
    write.raise_revision(Revision.PAIRINGS)
    drop_suspended(write)
    if not round_.stage.rules.has_queue:
        return
    if (job := active_job(round_.stage)) is None:
        jobs.queue_job(write, round_.stage, round_.number, publish=True, round=round_)
    elif job.is_stuck:
        jobs.retry_job(write, job)


def resume_casual_tables(write: EventWrite) -> None:
    """Puts back the matches that the end of the event cut short, and so the queue too."""
    round_ = latest_round(write.scope)
    if round_ is None or not round_.stage.rules.is_continuous:
        return
    mark_running_again(write, round_)
    refill_tables(write)


def unseat_follower(match: Match) -> None:
    """A changed result changes who stays, so the match that was seated on the old one is taken back."""
    following = (
        match.round.matches.filter(table=match.table, pk__gt=match.pk, voided_at=None).order_by("pk").first()
    )
    if following and following.ended_at is None and match.round.stage.rules.has_queue:
        void_matches(Match.objects.filter(pk=following.pk))


@command(Action.ENTER_RESULT)
def start_match(write: EventWrite, first: int, second: int) -> Done:
    """Seat two players who have chosen each other, at the first free table."""
    require_unfinished(write)
    round_ = open_casual_tables(write.scope)
    if round_ is None or round_.stage.rules.has_queue:
        raise Refusal(gettext("Players choose their opponents only in free play, once the tables are open."))
    if first == second:
        raise Invalid(gettext("Choose two different players."))
    for entry in (entry_in(write.scope, first), entry_in(write.scope, second)):
        require_not_suspended(write.scope, [entry])
        if entry.dropped_at or Seat.objects.filter(entry=entry, match__in=open_matches(round_)).exists():
            raise Stale(gettext("%(name)s is playing, or has left.") % {"name": entry.name})
    (table,) = table_plan_of(write.scope).number([(first, second)], open_tables(round_))
    (new,) = with_sides(write.scope, round_, [NewMatch((first, second), table)])
    (match_id,) = insert_matches(round_, [new])
    serve_pending(write, round_)
    write.raise_revision(Revision.PAIRINGS)
    started = {"table": table, "entries": [first, second]} | ({"sides": new.sides} if new.sides else {})
    return Done("tables.seated", {"match": match_id, "started": [started]})
