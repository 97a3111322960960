"""All that follows from a penalty, and its undoing (§10.1.3 to §10.1.7). Callers are inside the gate."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum, auto

from django.utils.translation import gettext

from apps.events.gate import EventWrite
from apps.events.guards import require_unfinished
from apps.events.refusals import Refusal
from apps.pairings import forfeits, marks, roster
from apps.pairings.floor import refill_tables
from apps.pairings.models import Match, Round
from apps.pairings.places import set_status
from apps.pairings.selectors.stages import first_stage
from apps.penalties.models import Penalty
from apps.players.alerts import alert_phones
from apps.players.models import Entry
from apps.rules.match_formats import GameScore
from apps.rules.penalties import Level


class Remainder(StrEnum):
    """What rescinding could not undo."""

    RESULT = auto()
    DROP = auto()
    MISSED_ROUNDS = auto()


def current_match(entry: Entry) -> Match | None:
    """The player's table in the running round, with a result or without."""
    tables = roster.running_match(entry).filter(kind=Match.Kind.PLAYED)
    return tables.select_related("round__stage").defer("round__as_paired").first()


def is_open(match: Match) -> bool:
    return not match.results.filter(voided_at=None).exists()


def apply(write: EventWrite, penalties: Sequence[Penalty]) -> None:
    """For penalties of one level that are given together. Two players of one table lose at once."""
    level = penalties[0].level
    players = [(penalty, penalty.entry) for penalty in penalties if penalty.entry]
    if level < Level.GAME_LOSS or not players:
        return
    require_unfinished(write)
    if level < Level.DISQUALIFICATION and not first_stage(write.scope).rules.has_matches:
        raise Refusal(gettext("This event has no matches to lose. Choose another level."))
    by_match: dict[Match, list[tuple[Penalty, Entry]]] = defaultdict(list)
    for penalty, entry in players:
        if match := _match_to_lose(penalty, entry):
            by_match[match].append((penalty, entry))
        elif level < Level.DISQUALIFICATION:
            penalty.forfeit = forfeits.forfeit_next(entry, is_match=level == Level.MATCH_LOSS)
    for match, losers in by_match.items():
        score = GameScore(*given) if (given := penalties[0].score) else None
        entries = [entry for _, entry in losers]
        made = forfeits.forfeit_now(write, match, entries, is_match=level > Level.GAME_LOSS, score=score)
        for (penalty, _), forfeit in zip(losers, made, strict=True):
            penalty.forfeit = forfeit
        refill_tables(write)
    for penalty, entry in players if level >= Level.DISQUALIFICATION else ():
        penalty.mark = marks.set_mark(write, entry, loses_rank=level == Level.NO_PRIZES)
        penalty.made_them_leave = take_out(write, entry)
    alert_phones(write)


def _match_to_lose(penalty: Penalty, entry: Entry) -> Match | None:
    match = current_match(entry)
    if penalty.timing == Penalty.Timing.THIS_MATCH:
        if match is None:
            raise Refusal(gettext("%(name)s has no match in a running round.") % {"name": entry.name})
        return match
    is_put_off = penalty.timing == Penalty.Timing.NEXT_MATCH and penalty.level < Level.DISQUALIFICATION
    return match if match and is_open(match) and not is_put_off else None


def take_out(write: EventWrite, entry: Entry) -> bool:
    """Whether the player was still in the event."""
    if entry.status in (Entry.Status.APPLIED, Entry.Status.WAITING):
        set_status(write, [entry], Entry.Status.CANCELLED)
        return True
    if entry.status != Entry.Status.ENTERED or entry.dropped_at:
        return False
    roster.leave(write, entry)
    return True


def undo(write: EventWrite, penalty: Penalty) -> list[Remainder]:
    remainders = []
    if penalty.mark:
        marks.void_mark(write, penalty.mark)
    if penalty.entry and penalty.made_them_leave:
        remainders += _bring_back(write, penalty, penalty.entry)  # first, or a reopened table is a walkover
    if penalty.forfeit and not forfeits.void_forfeit(write, penalty.forfeit):
        remainders.append(Remainder.RESULT)
    return remainders


def _bring_back(write: EventWrite, penalty: Penalty, entry: Entry) -> list[Remainder]:
    left_at = entry.dropped_at
    if (
        other := Penalty.objects.in_force()
        .filter(entry=entry)
        .exclude(pk=penalty.pk)
        .exclude(mark=None)
        .first()
    ):
        other.made_them_leave = True
        other.save(update_fields=["made_them_leave"])
    if other or entry.status != Entry.Status.ENTERED or entry.voided_at:
        return [Remainder.DROP]
    try:
        roster.undo_drop(write, entry)
    except Refusal:  # raised before it changes anything
        return [Remainder.DROP]
    has_missed = (
        left_at and Round.objects.published().filter(event=write.scope, published_at__gt=left_at).exists()
    )
    return [Remainder.MISSED_ROUNDS] if has_missed else []
