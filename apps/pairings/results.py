"""Entering, changing and clearing results (§5.6, §8.5)."""

from typing import Any

from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.permissions import Action
from apps.events.refusals import Invalid, Refusal, Stale
from apps.pairings.models import Match, Seat
from apps.pairings.selectors.rounds import played_results
from apps.pairings.selectors.tables import match_in, score_of
from apps.pairings.storage import replace_result
from apps.pairings.wording import describe_result
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome


@command(Action.ENTER_RESULT)
def enter_result(
    write: EventWrite,
    match_id: int,
    version: int,
    outcome: Outcome | None,
    score: GameScore | None = None,
    *,
    while_running: bool = False,
) -> Done | Unchanged:
    """`version` is the match's as the sender saw it; `while_running`, that it saw the round running."""
    match = _editable_match(write, match_id)
    outcome = match.round.match_rules.settle(outcome, score)
    before = _snapshot(match)
    after = _as_json(Match.Kind.PLAYED, outcome, score)
    if before == after:
        return Unchanged(_subject(match))
    _require_current(match, version, before)
    if not match.round.is_running:
        if while_running:
            raise Stale(
                gettext("Round %(number)s was closed meanwhile, so this was not saved.")
                % {"number": match.round.number}
            )
        _require_right_to_correct(write, match)
    replace_result(write, match, Match.Kind.PLAYED, outcome, score)
    return Done("result.changed" if before else "result.entered", _subject(match), before, after)


@command(Action.ENTER_RESULT)
def clear_result(write: EventWrite, match_id: int, version: int) -> Done | Unchanged:
    match = _editable_match(write, match_id)
    if (before := _snapshot(match)) is None:
        return Unchanged(_subject(match))
    _require_current(match, version, before)
    if not match.round.is_running:
        raise Refusal(
            gettext("The round is closed, so this table needs a result. Enter the right one instead.")
        )
    if match.kind == Match.Kind.WALKOVER:
        raise Refusal(gettext("This is a walkover. To open the table again, bring the dropped player back."))
    reopen_table(write, match)
    return Done("result.cleared", _subject(match), before, _snapshot(match))


def reopen_table(write: EventWrite, match: Match) -> None:
    """Leaves the table without a played result. If a player has dropped, that is a walkover (§6.3)."""
    seats = match.seats.filter(voided_at=None).exclude(entry__dropped_at=None)
    if first_to_leave := seats.order_by("entry__dropped_at").first():
        winner = Outcome.B if first_to_leave.position == Seat.A else Outcome.A
        replace_result(write, match, Match.Kind.WALKOVER, winner)
    else:
        replace_result(write, match, Match.Kind.PLAYED, None)


def _editable_match(write: EventWrite, match_id: int) -> Match:
    match = match_in(write.scope, match_id)
    require_unfinished(write)
    if match.voided_at is not None:
        raise Stale(gettext("This round was paired again, so that table no longer exists."))
    if match.round.is_draft:
        raise Refusal(gettext("Publish the round before entering results."))
    if match.kind == Match.Kind.BYE:
        raise Invalid(gettext("A bye has no result to enter."))
    return match


def _require_current(match: Match, version: int, current: dict[str, Any] | None) -> None:
    if version != match.version:
        names = match.seats.filter(voided_at=None).order_by("position").values_list("entry__name", flat=True)
        message = gettext(
            "Table %(table)s was changed meanwhile, and now reads: %(result)s. Yours was not saved."
        )
        raise Stale(message % {"table": match.table, "result": describe_result(current, list(names))})


def _require_right_to_correct(write: EventWrite, match: Match) -> None:
    """Staff correct until play starts again; after that, the organizer alone (§5.3.1, §8.5)."""
    write.require(Action.RUN_ROUNDS, gettext("The round is closed. Ask the scorekeeper to correct it."))
    if played_results(write.scope).filter(match__round__number__gt=match.round.number).exists():
        write.require(
            Action.CORRECT_PLAYED_ROUND, gettext("Play has gone on, so only the organizer can correct this.")
        )
        write.require_reason(
            gettext("Play has gone on since this round. Its pairings will stay as they were.")
        )


def _snapshot(match: Match) -> dict[str, Any] | None:
    if result := match.results.filter(voided_at=None).first():
        return _as_json(
            match.kind, result.outcome, score_of(list(result.games.values_list("winner", flat=True)))
        )
    return None


def _as_json(kind: str, outcome: str, score: GameScore | None) -> dict[str, Any]:
    return {
        "kind": str(kind),
        "outcome": str(outcome),
        "score": list(score) if score and any(score) else None,
    }


def _subject(match: Match) -> dict[str, Any]:
    entries = match.seats.filter(voided_at=None).order_by("position").values_list("entry_id", flat=True)
    return {"match": match.pk, "round": match.round.number, "table": match.table, "entries": list(entries)}
