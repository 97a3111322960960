"""Entering, changing and clearing results (§5.6, §8.5)."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.guards import require_unfinished
from apps.events.permissions import Action
from apps.events.refusals import Invalid, Refusal, Stale
from apps.pairings.deciders import seat_that_advances
from apps.pairings.floor import refill_tables, unseat_follower
from apps.pairings.forfeits import require_fit
from apps.pairings.knockout_corrections import Effect, carry_forward, who_goes_on
from apps.pairings.models import Amendment, Match, Round
from apps.pairings.reseating import ask_for_review, listed
from apps.pairings.selectors.history import plays_of
from apps.pairings.selectors.rounds import play_has_started
from apps.pairings.selectors.tables import match_in, score_of
from apps.pairings.storage import end_matches, reopen_table, replace_result
from apps.pairings.wording import describe_result
from apps.rules.field import Reason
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
    return record_result(
        write, editable_match(write, match_id), version, outcome, score, while_running=while_running
    )


def record_result(
    write: EventWrite,
    match: Match,
    version: int,
    outcome: Outcome | None,
    score: GameScore | None,
    *,
    while_running: bool,
) -> Done | Unchanged:
    outcome = match.round.match_rules.settle(outcome, score)
    advances = seat_that_advances(write.scope, match) if match.slot and outcome is Outcome.DRAW else None
    before = snapshot_of(match)
    after = result_as_json(Match.Kind.PLAYED, outcome, score, advances)
    if before == after:
        return Unchanged(subject_of(match))
    _require_current(match, version, before)
    require_fit(match, score)
    if not match.round.is_running:
        if while_running:
            raise Stale(
                gettext("Round %(number)s was closed meanwhile, so this was not saved.")
                % {"number": match.round.number}
            )
        _require_right_to_correct(write, match)
    went_on = who_goes_on(match) if match.slot and before and not match.round.is_running else None
    replace_result(write, match, Match.Kind.PLAYED, outcome, score, advances)
    _free_the_table(write, match)
    subject = subject_of(match)
    if not match.round.is_running:
        subject["bracket"] = _follow_correction(write, match, (before, after), went_on)
    elif match.round.was_reopened and match.results.exclude(voided_at=None).exists():
        _list_correction(match, (before, after))
    return Done("result.changed" if before else "result.entered", subject, before, after)


@command(Action.ENTER_RESULT)
def clear_result(write: EventWrite, match_id: int, version: int) -> Done | Unchanged:
    """Opens the table again. At tables that run by themselves, it ends the match without a result."""
    match = editable_match(write, match_id)
    before = snapshot_of(match)
    ends_match = match.round.stage.rules.is_continuous and match.ended_at is None
    if before is None and not ends_match:
        return Unchanged(subject_of(match))
    _require_current(match, version, before)
    require_fit(match, None)
    if not match.round.is_running:
        raise Refusal(
            gettext("The round is closed, so this table needs a result. Enter the right one instead.")
        )
    if match.kind == Match.Kind.WALKOVER:
        raise Refusal(gettext("This is a walkover. To open the table again, bring the dropped player back."))
    if match.round.stage.rules.is_continuous:
        replace_result(write, match, Match.Kind.PLAYED, None)
        _free_the_table(write, match)
    else:
        reopen_table(write, match)
    after = snapshot_of(match)
    if before and match.round.was_reopened:
        _list_correction(match, (before, after))
    return Done("result.cleared" if before else "result.entered", subject_of(match), before, after)


def _free_the_table(write: EventWrite, match: Match) -> None:
    if match.round.stage.rules.is_continuous:
        if match.ended_at:
            unseat_follower(match)
        end_matches(Match.objects.filter(pk=match.pk), timezone.now())
        refill_tables(write)


def editable_match(write: EventWrite, match_id: int) -> Match:
    match = match_in(write.scope, match_id)
    if write.scope.is_called_off:
        require_unfinished(write)
    if match.voided_at is not None:
        raise Stale(gettext("That match was taken back meanwhile, so this was not saved."))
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
    event = write.scope
    write.require(Action.RUN_ROUNDS, gettext("The round is closed. Ask the scorekeeper to correct it."))
    if event.finished_at:
        write.require(
            Action.CORRECT_PLAYED_ROUND,
            gettext("The event has ended, so only the organizer can correct this."),
        )
        write.require_reason(gettext("The event has ended, and this changes its final standings."))
    later = Round.objects.published().filter(event=event, number__gt=match.round.number)
    if event.regulation.is_competitive and play_has_started(later):
        write.require(
            Action.CORRECT_PLAYED_ROUND, gettext("Play has gone on, so only the organizer can correct this.")
        )
        write.require_reason(
            gettext("Play has gone on since this round. What has been played stays as it was.")
        )


def _list_correction(match: Match, results: tuple[dict[str, Any] | None, ...]) -> None:
    before, after = (
        [listed(match.pk, match.table, _entry_ids(match)) | {"result": result}] for result in results
    )
    Amendment.objects.create(round=match.round, kind=Amendment.Kind.CORRECTED, before=before, after=after)


def _note_on_later_tables(match: Match) -> None:
    """Their reasons speak of points that the two no longer have."""
    later = Match.objects.filter(
        round__stage=match.round.stage_id,
        round__number__gt=match.round.number,
        round__published_at__isnull=False,
        seats__entry__in=_entry_ids(match),
        voided_at=None,
    )
    for pk, reasons in later.values_list("id", "reasons"):
        if Reason.BEFORE_CORRECTION not in reasons:
            Match.objects.filter(pk=pk).update(reasons=[*reasons, Reason.BEFORE_CORRECTION])


def _follow_correction(
    write: EventWrite, match: Match, results: tuple[dict[str, Any] | None, ...], went_on: int | None
) -> Effect | None:
    _list_correction(match, results)
    if went_on is None:
        if len({result and (result["kind"], result["outcome"]) for result in results}) > 1:
            ask_for_review(write, match.round.stage_id)
            if match.round.stage.rules.can_be_rearranged:
                _note_on_later_tables(match)
        return None
    stage = match.round.stage
    effect = carry_forward(write, match, went_on)
    if (
        write.scope.finished_at
        and effect is None
        and who_goes_on(match) != went_on
        and not all(map(stage.rules.is_over, plays_of(write.scope, stage)))
    ):
        raise Refusal(gettext("With this result the bracket is not finished. Reopen the event first."))
    return effect


def snapshot_of(match: Match) -> dict[str, Any] | None:
    if result := match.results.filter(voided_at=None).first():
        score = score_of(list(result.games.values_list("winner", flat=True)))
        return result_as_json(match.kind, result.outcome, score, result.advances)
    return None


def result_as_json(kind: str, outcome: str, score: GameScore | None, advances: int | None) -> dict[str, Any]:
    games = list(score) if score and any(score) else None
    return {"kind": str(kind), "outcome": str(outcome), "score": games, "advances": advances}


def _entry_ids(match: Match) -> list[int]:
    return list(match.seats.filter(voided_at=None).order_by("position").values_list("entry_id", flat=True))


def subject_of(match: Match) -> dict[str, Any]:
    return {
        "match": match.pk,
        "round": match.round.number,
        "table": match.table,
        "entries": _entry_ids(match),
    }
