"""Adds a loss to a match, or takes one away, and has the result follow. Callers are inside the gate."""

from collections.abc import Iterable, Sequence

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import EventWrite
from apps.events.models import Revision
from apps.pairings.models import Forfeit, Match
from apps.pairings.scores.carried_losses import next_step, serve_pending
from apps.pairings.scores.staff_entry import follow_losses
from apps.pairings.scores.stored_result import as_counted, entered_in
from apps.pairings.selectors.losses import last_match_of, pending_forfeits
from apps.pairings.selectors.tables import TableView, match_in
from apps.players.models import Entry
from apps.rules.match_formats import GameScore


def forfeit_next(write: EventWrite, entry: Entry, *, is_match: bool, after: Match | None) -> Forfeit:
    write.raise_revision(Revision.FLOOR)
    return Forfeit.objects.create(entry=entry, is_match=is_match, was_carried=True, after=after)


def forfeit_in(
    write: EventWrite,
    match: Match,
    entries: Sequence[Entry],
    *,
    is_match: bool,
    score: GameScore | None = None,
    was_known: bool = False,
) -> list[Forfeit]:
    """`score` is that of the games played before it.

    A loss that `was_known` at the table is taken to be in a result entered since, if that has room for it.
    """
    entered, step = entered_in(match), next_step(match)
    made = [
        Forfeit.objects.create(entry=entry, is_match=is_match, match=match, step=step, score=score)
        for entry in entries
    ]
    follow_losses(write, match, as_counted(match, entered) if was_known and entered else entered)
    return made


def void_forfeit(write: EventWrite, forfeit: Forfeit) -> bool:
    """Whether it leaves no trace. A table that cannot open again keeps a result that nothing else gives."""
    is_pending = pending_forfeits(write.scope.pk).filter(pk=forfeit.pk).exists()
    return _take_out(write, forfeit, None if is_pending else forfeit.match_id, voided_at=timezone.now())


def serve_in_last_match(write: EventWrite, forfeits: Iterable[Forfeit], *, for_good: bool = False) -> None:
    """For losses that no match will come for. Unless `for_good`, `carry_again` can take that back."""
    for forfeit in forfeits:
        if match := last_match_of(forfeit.entry_id):
            entered = entered_in(match)
            placed = {"match": match, "step": next_step(match), "score": None, "after": match}
            Forfeit.objects.filter(pk=forfeit.pk).update(was_carried=not for_good, **placed)
            follow_losses(write, match, entered)


def carry_again(write: EventWrite, among: Q) -> None:
    """A match will come after all, for losses that went to a player's last one."""
    served = Forfeit.objects.filter(
        among, entry__event=write.scope, match=F("after"), was_carried=True, voided_at=None
    )
    for forfeit in served.order_by("-id"):
        if last_match_of(forfeit.entry_id) == forfeit.match:
            _take_out(write, forfeit, forfeit.match_id, match=None)


def missing_score(table: TableView, loser: Entry) -> str:
    """A warning, if any. A game loss overturns 2–1 and not 2–0, and a win with no score may be either."""
    has_won = any(side.own.outcome == "win" and side.own.player.id == loser.pk for side in table.sides)
    is_open_to_doubt = table.rules.most_games > 1 and not table.rules.swaps_sides and table.score is None
    if not has_won or table.is_forfeit or not is_open_to_doubt:
        return ""
    warning = gettext(
        "Table %(table)s has no game score, so %(name)s keeps the win. "
        "If they lost a game in play too, enter the score first."
    )
    return warning % {"table": table.table, "name": loser.name}


def _take_out(write: EventWrite, forfeit: Forfeit, match_id: int | None, **changes: object) -> bool:
    match = match_in(write.scope, match_id) if match_id else None
    entered = entered_in(match) if match else None
    Forfeit.objects.filter(pk=forfeit.pk).update(**changes)
    write.raise_revision(Revision.FLOOR)
    if match is None:
        return True
    is_derived = follow_losses(write, match, entered)
    if match.round.is_running:
        serve_pending(write, match.round)  # a table that opens again is its players' next match
    return is_derived
