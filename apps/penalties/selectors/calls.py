"""Calls as they stand: a claim holds only while its judge may rule.

A revoked role, a ban or a changed regulation can each end that right. So this is derived, not stored.
"""

from collections.abc import Iterable

from django.db.models import QuerySet

from apps.accounts.models import User
from apps.events.models import Event
from apps.events.permissions import Action, actions_of
from apps.pairings.models import Match
from apps.penalties.models import Call


def as_they_stand(event: Event, stored: Iterable[Call]) -> list[Call]:
    calls = list(stored)
    claimed = [call for call in calls if call.state == Call.State.CLAIMED]
    holders = User.objects.filter(pk__in=[call.judge_id for call in claimed])
    may_rule = {judge.pk for judge in holders if Action.RULE in actions_of(judge, event)}
    for call in claimed:
        if call.judge_id not in may_rule:
            call.state, call.judge = Call.State.WAITING, None
    return calls


def foremost_calls(event: Event, matches: QuerySet[Match]) -> dict[int, Call]:
    """By match: the open call, or else the latest. A ruling sent late can be newer than an open call."""
    asked = Call.objects.filter(match__in=matches).exclude(state=Call.State.WITHDRAWN)
    calls = sorted(as_they_stand(event, asked), key=lambda call: (call.state in Call.OPEN, call.pk))
    return {call.match_id: call for call in calls}
