"""Games and matches lost without play, now or in the player's next match. Callers are inside the gate."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby, zip_longest

from django.db.models import Max, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import EventWrite
from apps.events.models import Revision
from apps.events.refusals import Refusal
from apps.pairings.deciders import seat_that_advances
from apps.pairings.models import Forfeit, Match, Result, Round, Seat
from apps.pairings.selectors.rounds import open_matches
from apps.pairings.storage import end_matches, reopen_table, replace_result
from apps.players.models import Entry
from apps.rules.forfeits import Forfeited, Loss, after_losses
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome

# It goes to the next match that is played, so one that is taken back or never begins gives it up again.
PENDING = (
    Q(match=None) | Q(match__voided_at__isnull=False) | Q(was_carried=True, match__kind=Match.Kind.WALKOVER)
)


def pending_forfeits(event_id: int) -> QuerySet[Forfeit]:
    return Forfeit.objects.filter(PENDING, entry__event=event_id, voided_at=None).order_by("id")


def forfeit_next(entry: Entry, *, is_match: bool) -> Forfeit:
    return Forfeit.objects.create(entry=entry, is_match=is_match, was_carried=True)


def forfeit_now(
    write: EventWrite, match: Match, entries: Sequence[Entry], *, is_match: bool, score: GameScore | None
) -> list[Forfeit]:
    """`score` is that of the games before. A result that the match has already is set aside."""
    replaced, step = match.results.filter(voided_at=None, is_forfeit=False).first(), _next_step(match)
    made = [
        Forfeit.objects.create(
            entry=entry, is_match=is_match, match=match, step=step, score=score, replaced=replaced
        )
        for entry in entries
    ]
    if not _settle(write, match) and replaced:
        raise Refusal(gettext("That match is over, and one game does not decide it. Choose the next match."))
    return made


def serve_pending(write: EventWrite, round_: Round) -> bool:
    """For a round with newly published matches. Whether that decided any of them."""
    owed: dict[int, list[Forfeit]] = defaultdict(list)
    for forfeit in pending_forfeits(write.scope.pk).filter(entry__dropped_at=None):
        owed[forfeit.entry_id].append(forfeit)
    if not owed:
        return False
    seats = Seat.objects.filter(entry__in=owed, round=round_, voided_at=None)
    matches = open_matches(round_).filter(pk__in=seats.values("match")).select_related("round__stage")
    decided = [
        _serve(write, match, [owed[entry_id] for entry_id in _positions(match)])
        for match in matches.defer("round__as_paired")
    ]
    write.raise_revision(Revision.FLOOR)
    return any(decided)


def _serve(write: EventWrite, match: Match, owed: list[list[Forfeit]]) -> bool:
    """One match loss each, or else as many game losses as the match has room for. The rest wait."""
    match_losses = [found for own in owed if (found := next((f for f in own if f.is_match), None))]
    steps = [match_losses] if match_losses else [[f for f in step if f] for step in zip_longest(*owed)]
    for step in steps:
        taken = Forfeit.objects.filter(pk__in=[forfeit.pk for forfeit in step])
        taken.update(match=match, step=_next_step(match), score=None, replaced=None, was_carried=True)
        if _settle(write, match):
            return True
    return False


def take_back_carried(write: EventWrite, round_: Round) -> None:
    """For a round that becomes a draft again."""
    for result in Result.objects.filter(match__round=round_, is_forfeit=True, voided_at=None):
        replace_result(write, result.match, Match.Kind.PLAYED, None)
    if Forfeit.objects.filter(match__round=round_, voided_at=None).update(match=None):
        write.raise_revision(Revision.FLOOR)


def void_forfeit(write: EventWrite, forfeit: Forfeit) -> bool:
    """Whether it leaves no trace. A result stays once its round is closed, or its table has gone on."""
    was_pending = pending_forfeits(write.scope.pk).filter(pk=forfeit.pk).exists()
    forfeit.voided_at = timezone.now()
    forfeit.save(update_fields=["voided_at"])
    if was_pending or (match := forfeit.match) is None:
        return True
    result = match.results.filter(voided_at=None).first()
    if not match.round.is_running or match.ended_at or write.scope.finished_at:
        if not match.forfeits.filter(voided_at=None).exists():
            match.results.filter(voided_at=None).update(is_forfeit=False)  # so that it can be corrected
        return False
    if result and not result.is_forfeit:
        return False  # the players played on from that game
    if not _settle(write, match) and result:
        _restore(write, match)
    return True


def _restore(write: EventWrite, match: Match) -> None:
    set_aside = match.forfeits.exclude(replaced=None).select_related("replaced").order_by("id").last()
    reopen_table(write, match)
    if set_aside and (earlier := set_aside.replaced):
        replace_result(write, match, Match.Kind.PLAYED, None)
        Result.objects.filter(pk=earlier.pk).update(voided_at=None)


def forfeited_in(match: Match) -> Forfeited | None:
    if not (forfeits := list(match.forfeits.filter(voided_at=None).order_by("step"))):
        return None
    positions, losses = _positions(match), []
    for _, same_step in groupby(forfeits, key=lambda forfeit: forfeit.step):
        step = list(same_step)
        seats = [positions[forfeit.entry_id] for forfeit in step]
        losses.append(Loss(seats, step[0].is_match, step[0].score and GameScore(*step[0].score)))
    return after_losses(match.round.match_rules, losses)


def require_fit(match: Match, score: GameScore | None) -> None:
    """Before a result is entered, reported or cleared."""
    if (forfeited := forfeited_in(match)) is None:
        return
    if match.results.filter(voided_at=None, is_forfeit=True).exists():
        raise Refusal(
            gettext("This result comes from a penalty. To change it, the head judge rescinds that.")
        )
    if not forfeited.allows(score):
        raise Refusal(gettext("That score leaves out a game that was lost by a penalty. Count it too."))


def _settle(write: EventWrite, match: Match) -> bool:
    """Gives the match its result, if the forfeits decide it."""
    if (forfeited := forfeited_in(match)) is None or forfeited.outcome is None:
        return False
    is_drawn_knockout = match.slot and forfeited.outcome is Outcome.DRAW
    advances = seat_that_advances(write.scope, match) if is_drawn_knockout else None
    replace_result(write, match, Match.Kind.PLAYED, forfeited.outcome, forfeited.score, advances)
    match.results.filter(voided_at=None).update(is_forfeit=True)
    if match.round.stage.rules.is_continuous:
        end_matches(Match.objects.filter(pk=match.pk), timezone.now())
    return True


def _positions(match: Match) -> dict[int, int]:
    return dict(match.live_seats().values_list("entry_id", "position"))


def _next_step(match: Match) -> int:
    return int(match.forfeits.aggregate(last=Max("step"))["last"] or 0) + 1
