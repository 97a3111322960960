"""Ending an event or calling it off, and taking that back (§3.2, §3.2.1, §8.1)."""

from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.models import Revision
from apps.events.permissions import Action
from apps.events.refusals import Refusal, Stale
from apps.pairings.floor import resume_floor
from apps.pairings.models import PairingJob
from apps.pairings.selectors.progress import Progress, progress_of
from apps.pairings.selectors.rounds import latest_round
from apps.pairings.storage import void_round
from apps.pairings.transitions import end_job, mark_closed
from apps.players.announcing import post_announcement


@command(Action.MANAGE_EVENT)
def finish_event(write: EventWrite, after_round: int | None = None) -> Done | Unchanged:
    """`after_round` is the last round to count. A later one in which nobody has played is discarded."""
    if write.scope.finished_at:
        return Unchanged()
    progress = progress_of(write.scope)
    if not progress.stage.rules.has_matches:
        _set_finished(write, finished=True)
        return Done("event.closed")
    last, discarded = stop_after(write, progress, after_round)
    if progress.cut_ahead:
        write.require_reason(gettext("The top cut has not been played."))
    _set_finished(write, finished=True)
    if progress.stage.rules.is_continuous:
        return Done("event.closed")
    return Done("event.finished", {"round": last, "discarded": discarded})


def stop_after(write: EventWrite, progress: Progress, after_round: int | None) -> tuple[int, int | None]:
    """Leaves the stage with every round closed. Gives the last round's number, and that of one discarded."""
    last, discarded = progress.round, None
    if last and (last.is_draft or (after_round == last.number - 1 and progress.is_unplayed)):
        discarded = last
        void_round(write, last)
        last = latest_round(write.scope)
    if last is None:
        raise Refusal(gettext("No round has been played yet."))
    if after_round not in (None, last.number):
        raise Stale(gettext("The event has moved on to round %(number)s.") % {"number": last.number})
    if last.is_running:
        mark_closed(write, last)
    if progress.ending is None:
        if discarded and not discarded.is_draft:
            write.require_reason(
                gettext("Round %(number)s is published, and would be discarded.")
                % {"number": discarded.number}
            )
        write.require_reason(gettext("Rounds are still to be played."))
    if progress.job:
        end_job(write, progress.job, PairingJob.Status.CANCELLED)
    return last.number, discarded.number if discarded else None


@command(Action.MANAGE_EVENT)
def call_off(write: EventWrite, text: str) -> Done | Unchanged:
    """Stops at once, whatever is open, and tells everyone `text`. Results so far are kept."""
    if write.scope.is_called_off:
        return Unchanged()
    require_unfinished(write)
    if job := progress_of(write.scope).job:
        end_job(write, job, PairingJob.Status.CANCELLED)
    _set_finished(write, finished=True, called_off=True)
    announcement = post_announcement(write, text, by_mail=True)
    return Done(
        "event.called_off", {"announcement": announcement.pk}, typed_after={"text": announcement.text}
    )


@command(Action.MANAGE_EVENT)
def reopen_event(write: EventWrite) -> Done | Unchanged:
    if write.scope.finished_at is None:
        return Unchanged()
    if write.scope.is_called_off:
        write.scope.announcements.filter(taken_down_at=None).update(taken_down_at=timezone.now())
        post_announcement(write, gettext("The event goes ahead after all."), by_mail=True)
    _set_finished(write, finished=False)
    resume_floor(write)
    return Done("event.reopened")


def _set_finished(write: EventWrite, *, finished: bool, called_off: bool = False) -> None:
    write.scope.is_called_off = called_off
    write.scope.finished_at = timezone.now() if finished else None
    write.scope.save(update_fields=["finished_at", "is_called_off"])
    write.raise_revision(Revision.PAIRINGS)
