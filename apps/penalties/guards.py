"""Checks that the judges' commands share."""

import math
from datetime import datetime

from django.utils import timezone
from django.utils.translation import gettext

from apps.events.free_text import vetted_text
from apps.events.gate import EventWrite
from apps.events.guards import require_unfinished
from apps.infra.errors import Forbidden, Invalid, Stale
from apps.pairings.models import Match
from apps.pairings.scores.staff_entry import editable_match
from apps.pairings.selectors.tables import match_in, table_of
from apps.players.models import Entry

MAX_NOTE_LENGTH = 1000


def vetted_note(text: str, field: str = "note", *, is_required: bool = False) -> str:
    if_empty = gettext("Write a few words, so that the other staff know why.") if is_required else ""
    return vetted_text(field, text, MAX_NOTE_LENGTH, if_empty)


def match_at_a_table(write: EventWrite, match_id: int) -> Match:
    if match_in(write.scope, match_id).kind == Match.Kind.BYE:
        raise Invalid(gettext("That is a bye, so there is no match to judge."))
    return editable_match(write, match_id)


def match_in_play(write: EventWrite, match_id: int) -> Match:
    require_unfinished(write)
    match = match_at_a_table(write, match_id)
    if not (table := table_of(write.scope, match)).is_open:
        message = gettext("Table %(table)s has finished (%(result)s), so this was not saved.")
        raise Stale(message % {"table": match.table, "result": table.result_text})
    return match


def seated_at(match: Match, entry_id: int) -> tuple[Entry, int]:
    """With the player's seat."""
    if seat := match.seats.filter(entry=entry_id, voided_at=None).select_related("entry").first():
        return seat.entry, seat.position
    raise Invalid(gettext("Choose one of this table's players."))


def require_impartial(write: EventWrite, match: Match | None) -> None:
    """Staff may play at a casual event, but another settles their own match (§8.3, §8.6)."""
    user = write.caller.user
    if match and user and match.seats.filter(voided_at=None, entry__account=user).exists():
        raise Forbidden(gettext("This is your own match. Ask another judge."))


def moment(at: datetime | None) -> datetime:
    """`at` is when a tablet took an entry that it could send only later."""
    return min(at or timezone.now(), timezone.now())


def minutes_between(start: datetime, end: datetime) -> int:
    """Rounded up, but under half a minute is none."""
    seconds = (end - start).total_seconds()
    return math.ceil(seconds / 60) if seconds >= 30 else 0
