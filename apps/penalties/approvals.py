"""What needs a judge's approval: to concede the match, or to leave the table (§5.5.5, §5.5.8)."""

from dataclasses import replace
from datetime import datetime

from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.permissions import Action
from apps.infra.errors import Invalid
from apps.pairings.models import Seat
from apps.pairings.scores.staff_entry import editable_match, record_result, subject_of
from apps.penalties.calls import answer_open_call, require_judge
from apps.penalties.extensions import offer_extension
from apps.penalties.guards import match_in_play, minutes_between, moment, require_impartial, seated_at
from apps.penalties.models import Absence
from apps.rules.results import Outcome


@command(Action.VIEW_CONSOLE)
def approve_concession(write: EventWrite, match_id: int, entry_id: int, at: datetime | None = None) -> Done:
    require_judge(write)
    match = match_in_play(write, match_id)
    require_impartial(write, match)
    entry, position = seated_at(match, entry_id)
    outcome = Outcome.B if position == Seat.A else Outcome.A
    done = record_result(write, match, match.version, outcome, None, while_running=True)
    assert isinstance(done, Done), "the table had no result"
    answer_open_call(write, match, at)
    return replace(done, kind="concession.approved", subject=done.subject | {"entry": entry.pk})


@command(Action.VIEW_CONSOLE)
def approve_leave(
    write: EventWrite, match_id: int, entry_id: int, *, opponent_agrees: bool, at: datetime | None = None
) -> Done | Unchanged:
    require_judge(write)
    match = match_in_play(write, match_id)
    require_impartial(write, match)
    entry, _ = seated_at(match, entry_id)
    if not opponent_agrees:
        message = gettext("Leaving the table needs the opponent's approval too (§5.5.8).")
        raise Invalid.about("opponent_agrees", message)
    subject = subject_of(match) | {"entry": entry.pk}
    if match.absences.filter(entry=entry, back_at=None).exists():
        return Unchanged(subject)
    Absence.objects.create(match=match, entry=entry, left_at=moment(at))
    answer_open_call(write, match, at)
    return Done("leave.approved", subject)


@command(Action.VIEW_CONSOLE)
def record_return(
    write: EventWrite, match_id: int, entry_id: int, at: datetime | None = None
) -> Done | Unchanged:
    """The time away is offered as an extension."""
    require_judge(write)
    match = editable_match(write, match_id)
    entry, _ = seated_at(match, entry_id)
    subject = subject_of(match) | {"entry": entry.pk}
    if (absence := match.absences.filter(entry=entry, back_at=None).first()) is None:
        return Unchanged(subject)
    absence.back_at = max(moment(at), absence.left_at)
    absence.save(update_fields=["back_at"])
    answer_open_call(write, match, at)
    minutes = minutes_between(absence.left_at, absence.back_at)
    offered = offer_extension(write, match, minutes)
    return Done("leave.ended", subject | {"minutes": minutes, "extension": offered and offered.pk})
