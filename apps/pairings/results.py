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
from apps.pairings.game_points import games_lost_by_both
from apps.pairings.games import Games, adds_nothing, games_from_json, read_games, settle_games
from apps.pairings.knockout_corrections import Effect, carry_forward, who_goes_on
from apps.pairings.models import Amendment, Match, Round
from apps.pairings.reseating import ask_for_review, listed
from apps.pairings.selectors.history import plays_of
from apps.pairings.selectors.reports import Claim, claims_on
from apps.pairings.selectors.rounds import play_has_started
from apps.pairings.selectors.tables import match_in
from apps.pairings.stale import match_was_taken_back, round_was_closed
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
    games: Games = (),
    *,
    while_running: bool = False,
    exactly: bool = False,
) -> Done | Unchanged:
    """`version` is the match's as the sender saw it; `while_running`, that it saw the round running.

    The same result with less detail changes nothing, unless it is meant `exactly`.
    """
    match = editable_match(write, match_id)
    if write.scope.profile.ways_to_win and not exactly and not any(game.way for game in games):
        games = _as_reported(match, Claim(*settled(write, match, outcome, score, games))) or games
    return record_result(
        write, match, version, outcome, score, games, while_running=while_running, exactly=exactly
    )


def record_result(
    write: EventWrite,
    match: Match,
    version: int,
    outcome: Outcome | None,
    score: GameScore | None,
    games: Games = (),
    *,
    while_running: bool,
    exactly: bool = False,
) -> Done | Unchanged:
    outcome, score, games = settled(write, match, outcome, score, games)
    advances = seat_that_advances(write.scope, match) if match.slot and outcome is Outcome.DRAW else None
    before = snapshot_of(match)
    after = result_as_json(Match.Kind.PLAYED, outcome, score, advances, games)
    if before == after or (before and not exactly and _tells_less(after, before)):
        return Unchanged(subject_of(match))
    _require_current(write, match, version, before)
    require_fit_for(match, outcome, score)
    if not match.round.is_running:
        if while_running:
            raise round_was_closed(match.round.number)
        _require_right_to_correct(write, match)
    went_on = who_goes_on(match) if match.slot and before and not match.round.is_running else None
    replace_result(write, match, Match.Kind.PLAYED, outcome, score, advances, games)
    _free_the_table(write, match)
    subject = subject_of(match)
    if not match.round.is_running:
        subject["bracket"] = _follow_correction(write, match, (before, after), went_on)
    elif match.round.was_reopened and match.results.exclude(voided_at=None).exists():
        _list_correction(match, (before, after))
    return Done("result.changed" if before else "result.entered", subject, before, after)


def settled(
    write: EventWrite, match: Match, outcome: Outcome | None, score: GameScore | None, games: Games
) -> tuple[Outcome, GameScore | None, Games]:
    sides = (
        list(match.live_seats().values_list("side", flat=True))
        if any(game.way for game in games)
        else ["", ""]
    )
    return settle_games(write.scope.profile, match.round.match_rules, sides, outcome, score, games)


def _as_reported(match: Match, entered: Claim) -> Games:
    """Staff who enter what a player has reported keep that report's word on how the games were won."""
    claims = claims_on(Match.objects.filter(pk=match.pk)).get(match.pk, {}).values()
    return next((claim.games for claim in claims if claim.agrees_with(entered)), ())


def require_fit_for(match: Match, outcome: Outcome, score: GameScore | None) -> None:
    """Where each game gives points, an outcome alone stands for a score, which must count forfeits too."""
    if not match.round.match_rules.swaps_sides or outcome is Outcome.DOUBLE_LOSS:
        require_fit(match, score)
        return
    score = score or {Outcome.A: GameScore(2, 0), Outcome.B: GameScore(0, 2)}.get(outcome, GameScore(1, 1))
    require_fit(match, score)
    if score.drawn < games_lost_by_both(match):
        raise Refusal(gettext("Both players lost a game by a penalty. Enter that game as drawn."))


def _tells_less(new: dict[str, Any], old: dict[str, Any]) -> bool:
    is_same = new | {"played": None} == old | {"played": None}
    return is_same and adds_nothing(games_from_json(new.get("played")), games_from_json(old.get("played")))


@command(Action.ENTER_RESULT)
def clear_result(write: EventWrite, match_id: int, version: int) -> Done | Unchanged:
    """Opens the table again. At tables that run by themselves, it ends the match without a result."""
    match = editable_match(write, match_id)
    before = snapshot_of(match)
    ends_match = match.round.stage.rules.is_continuous and match.ended_at is None
    if before is None and not ends_match:
        return Unchanged(subject_of(match))
    _require_current(write, match, version, before)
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
        raise match_was_taken_back()
    if match.round.is_draft:
        raise Refusal(gettext("Publish the round before entering results."))
    if match.kind == Match.Kind.BYE:
        raise Invalid(gettext("A bye has no result to enter."))
    return match


def _require_current(write: EventWrite, match: Match, version: int, current: dict[str, Any] | None) -> None:
    if version != match.version:
        names = match.live_seats().values_list("entry__name", flat=True)
        message = gettext(
            "Table %(table)s was changed meanwhile, and now reads: %(result)s. Yours was not saved."
        )
        raise Stale(
            message
            % {"table": match.table, "result": describe_result(current, list(names), write.scope.profile)}
        )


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
        [listed(match.pk, match.table, match.entry_ids()) | {"result": result}] for result in results
    )
    Amendment.objects.create(round=match.round, kind=Amendment.Kind.CORRECTED, before=before, after=after)


def _note_on_later_tables(match: Match) -> None:
    """Their reasons speak of points that the two no longer have."""
    later = Match.objects.filter(
        round__stage=match.round.stage_id,
        round__number__gt=match.round.number,
        round__published_at__isnull=False,
        seats__entry__in=match.entry_ids(),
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
        counted = ("kind", "outcome", "score") if match.round.match_rules.swaps_sides else ("kind", "outcome")
        if len({result and str([result[key] for key in counted]) for result in results}) > 1:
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
        score, games = read_games(list(result.games.values_list("number", "winner", "way", "first_side")))
        return result_as_json(match.kind, result.outcome, score, result.advances, games)
    return None


def result_as_json(
    kind: str, outcome: str, score: GameScore | None, advances: int | None, games: Games = ()
) -> dict[str, Any]:
    won = list(score) if score and any(score) else None
    result = {"kind": str(kind), "outcome": str(outcome), "score": won, "advances": advances}
    return result | {"played": [list(game) for game in games]} if games else result


def subject_of(match: Match) -> dict[str, Any]:
    seats = list(match.live_seats().values_list("entry_id", "side"))
    return {
        "match": match.pk,
        "round": match.round.number,
        "table": match.table,
        "entries": [entry_id for entry_id, _ in seats],
    } | ({"sides": [side for _, side in seats]} if any(side for _, side in seats) else {})
