"""Who may answer a table's call for a judge, and how an answer changes the call (§2.3.3, §5.5.6)."""

from datetime import datetime

from apps.events.gate import EventWrite
from apps.events.models import Revision
from apps.events.permissions import HEAD_JUDGES, Action, actions_of_caller
from apps.pairings.models import Match
from apps.penalties.models import Call
from apps.penalties.selectors.calls import as_they_stand


def answer_own_call(write: EventWrite, match: Match) -> Call | None:
    """For what can be done from afar: a table may get more time because it still waits for a judge."""
    call = unanswered_at(write, match)
    if call is None or call.judge is None or call.judge != write.caller.user:
        return None
    rule_on(write, call)
    return keep(write, call)


def unanswered_at(write: EventWrite, match: Match) -> Call | None:
    return next(iter(as_they_stand(write.scope, match.calls.filter(state__in=Call.UNANSWERED))), None)


def answerable(write: EventWrite, match: Match, at: datetime, *, overrules: bool = False) -> Call | None:
    """With `overrules`, the head judge answers for the judge who has fetched them."""
    if (call := unanswered_at(write, match)) is None or call.created_at > at:
        return None
    return call if call.judge in (None, write.caller.user) or (overrules and _is_head_judge(write)) else None


def decidable(write: EventWrite, match: Match, at: datetime) -> Call | None:
    appeals = match.calls.filter(state=Call.State.APPEALED, appealed_at__lte=at)
    return appeals.order_by("id").first() if _is_head_judge(write) else None


def may_answer(write: EventWrite, match: Match) -> bool:
    user = write.caller.user
    if user is None or Action.RULE not in actions_of_caller(write.caller, write.scope):
        return False
    return not match.live_seats().filter(entry__account=user).exists()  # §8.6


def _is_head_judge(write: EventWrite) -> bool:
    return Action.DECIDE in actions_of_caller(write.caller, write.scope)


def rule_on(write: EventWrite, call: Call) -> None:
    call.state = Call.State.RULED if _can_be_appealed(write) else Call.State.FINAL
    call.judge = write.caller.user


def _can_be_appealed(write: EventWrite) -> bool:
    """Not the head judge's own ruling, nor any at a casual event that has no head judge (§2.3.2)."""
    event = write.scope
    if _is_head_judge(write):
        return False
    appointed = event.staff_roles.filter(role__in=HEAD_JUDGES, revoked_at=None)
    return event.regulation.is_competitive or appointed.exists()


def keep(write: EventWrite, call: Call) -> Call:
    call.save()
    write.raise_revision(Revision.FLOOR)
    return call
