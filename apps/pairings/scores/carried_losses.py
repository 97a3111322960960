"""Applies a loss that was given between matches to the next match. Callers are inside the gate."""

from collections import defaultdict
from itertools import zip_longest

from django.db.models import Max

from apps.events.gate import EventWrite
from apps.events.models import Revision
from apps.pairings.models import Forfeit, Match, Result, Round, Seat
from apps.pairings.scores.stored_result import keep_entered, settle_table
from apps.pairings.selectors.losses import pending_forfeits
from apps.pairings.selectors.rounds import open_matches
from apps.pairings.storage import replace_result


def serve_pending(write: EventWrite, round_: Round) -> bool:
    """For a round with tables that have just opened. Whether that decided any of them."""
    owed: dict[int, list[Forfeit]] = defaultdict(list)
    for forfeit in pending_forfeits(write.scope.pk).filter(entry__dropped_at=None):
        owed[forfeit.entry_id].append(forfeit)
    if not owed:
        return False
    seats = Seat.objects.filter(entry__in=owed, round=round_, voided_at=None)
    matches = open_matches(round_).filter(pk__in=seats.values("match")).select_related("round__stage")
    decided = [
        _serve(write, match, [_due_in(match, owed[entry_id]) for entry_id in match.entry_ids()])
        for match in matches.defer("round__as_paired")
    ]
    write.raise_revision(Revision.FLOOR)
    return any(decided)


def take_back_carried(write: EventWrite, round_: Round) -> None:
    """For a round that becomes a draft again."""
    for result in Result.objects.filter(match__round=round_, is_forfeit=True, voided_at=None):
        keep_entered(result.match, None)
        replace_result(write, result.match, Match.Kind.PLAYED, None)
    if Forfeit.objects.filter(match__round=round_, voided_at=None).update(match=None):
        write.raise_revision(Revision.FLOOR)


def next_step(match: Match) -> int:
    return int(match.forfeits.aggregate(last=Max("step"))["last"] or 0) + 1


def _due_in(match: Match, owed: list[Forfeit]) -> list[Forfeit]:
    return [one for one in owed if one.after is None or _comes_after(match, one.after)]


def _comes_after(match: Match, other: Match) -> bool:
    """Two players who are seated together again in one round, as by an undo, have the same match."""
    seated = set(other.seats.values_list("entry_id", flat=True))
    is_same = match.round.number == other.round.number and seated == set(match.entry_ids())
    return other.pk < match.pk and not (is_same and other.voided_at)


def _serve(write: EventWrite, match: Match, owed: list[list[Forfeit]]) -> bool:
    """One match loss each, or else as many game losses as the match has room for. The rest wait.

    Where a game is the whole match, a game loss is as good as a match loss.
    """
    is_one_game = match.round.match_rules.most_games == 1
    whole = [found for own in owed if (found := next((f for f in own if f.is_match or is_one_game), None))]
    steps = [whole] if whole else [[f for f in step if f] for step in zip_longest(*owed)]
    for step in steps:
        taken = Forfeit.objects.filter(pk__in=[forfeit.pk for forfeit in step])
        taken.update(match=match, step=next_step(match), score=None, was_carried=True)
        if settle_table(write, match):
            return True
    return False
