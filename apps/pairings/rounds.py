"""A round's life: asked for, published, closed or discarded."""

import secrets
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.models import Revision
from apps.events.permissions import Action
from apps.events.refusals import Refusal, Stale
from apps.pairings import jobs
from apps.pairings.models import PairingJob, Round, Stage
from apps.pairings.selectors.history import field_for
from apps.pairings.selectors.rounds import active_job, count_active, latest_round, round_in, stage_of
from apps.pairings.storage import void_round
from apps.pairings.transitions import mark_closed, mark_published
from apps.rules.rounds import MAX_ROUNDS


@command(Action.RUN_ROUNDS)
def pair_next_round(
    write: EventWrite, number: int | None = None, *, publish: bool = False, extra: bool = False
) -> Done | Unchanged:
    """Close the running round, if any, and have the next one paired. Asking again retries a stuck job.

    `number` is the round that the sender expects; `extra` goes one round past the plan (§3.2).
    """
    require_unfinished(write)
    stage, latest = stage_of(write.scope), latest_round(write.scope)
    following = latest.number + 1 if latest else 1
    if latest and latest.is_draft:
        raise Stale(
            gettext("Round %(number)s is drafted already. Publish it or discard it.")
            % {"number": latest.number}
        )
    if number is not None and number < following:
        raise Stale(gettext("Round %(number)s has been paired already.") % {"number": number})
    if number is not None and number > following:
        raise Stale(gettext("The next round is round %(number)s.") % {"number": following})
    if job := active_job(stage):
        return _retry(write, job) if job.is_stuck else Unchanged({"job": job.pk, "round": job.round_number})

    closed = latest.number if latest and latest.is_running else None
    if latest and closed:
        mark_closed(write, latest)
    added = _make_room_for(write, stage, following, extra)
    job = _queue_job(write, stage, following, publish)
    return Done("round.requested", {"job": job.pk, "round": following, "closed": closed, "extra": added})


@command(Action.RUN_ROUNDS)
def publish_round(write: EventWrite, number: int, draft_id: int | None = None) -> Done | Unchanged:
    """`draft_id` is the draft that the sender reviewed."""
    round_ = _reviewed_round(write, number, draft_id)
    if not round_.is_draft:
        return Unchanged({"round": number})
    if field_for(write.scope, round_.stage, number).digest() != round_.digest:
        raise Stale(
            gettext("Players or results have changed since this draft was made. Pair the round again.")
        )
    mark_published(write, round_)
    return Done("round.published", {"round": number})


@command(Action.RUN_ROUNDS)
def discard_draft(
    write: EventWrite, number: int, draft_id: int | None = None, *, pair_again: bool = False
) -> Done:
    round_ = _reviewed_round(write, number, draft_id)
    if not round_.is_draft:
        raise Stale(gettext("Round %(number)s has been published already.") % {"number": number})
    void_round(write, round_)
    if not pair_again:
        return Done("round.discarded", {"round": number})
    job = _queue_job(write, round_.stage, number, publish=False)
    return Done("round.redrawn", {"round": number, "job": job.pk})


@command(Action.RUN_ROUNDS)
def close_round(write: EventWrite, number: int) -> Done | Unchanged:
    round_ = _reviewed_round(write, number, None)
    if round_.is_draft:
        raise Refusal(gettext("Round %(number)s is not published yet.") % {"number": number})
    if not round_.is_running:
        return Unchanged({"round": number})
    mark_closed(write, round_)
    return Done("round.closed", {"round": number})


def _reviewed_round(write: EventWrite, number: int, draft_id: int | None) -> Round:
    require_unfinished(write)
    if draft_id is not None and not Round.objects.live().filter(
        event=write.scope, number=number, pk=draft_id
    ):
        raise Stale(gettext("That draft was discarded meanwhile. Look at the round again."))
    return round_in(write.scope, number, with_draft=True)


def _make_room_for(write: EventWrite, stage: Stage, number: int, extra: bool) -> bool:
    """Whether the plan grew by a round."""
    if number > MAX_ROUNDS:
        raise Refusal(gettext("An event has at most %(most)s rounds.") % {"most": MAX_ROUNDS})
    if stage.planned_rounds is None or number <= stage.planned_rounds:
        return False
    if not extra:
        raise Refusal(gettext("The planned rounds have been played. End the event, or add a round."))
    write.require(Action.MANAGE_EVENT, gettext("Only the organizer can add a round."))
    stage.planned_rounds = number
    stage.save(update_fields=["planned_rounds"])
    write.raise_revision(Revision.NOTICE)
    return True


def _queue_job(write: EventWrite, stage: Stage, number: int, publish: bool) -> PairingJob:
    if count_active(write.scope) < 2:
        raise Refusal(gettext("A round needs at least two active players."))
    job = PairingJob.objects.create(
        stage=stage,
        round_number=number,
        publish=publish,
        seed=secrets.randbits(48),
        lease_until=jobs.lease_end(),
    )
    write.raise_revision(Revision.STAFF)
    write.afterwards(partial(jobs.dispatch, job.pk))
    return job


def _retry(write: EventWrite, job: PairingJob) -> Done:
    """Runs here and not in a worker: the workers have just let this job down."""
    job.status, job.lease_until = PairingJob.Status.QUEUED, timezone.now()
    job.save(update_fields=["status", "lease_until"])
    write.raise_revision(Revision.STAFF)
    write.afterwards(partial(jobs.run_job, job.pk))
    return Done("round.retried", {"job": job.pk, "round": job.round_number})
