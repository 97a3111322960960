"""Correcting a result and mending the round that was paired on it, with a preview of both (§5.3.1, §8.5)."""

from dataclasses import replace
from typing import NamedTuple

from django.db import transaction

from apps.events.actors import Caller
from apps.events.gate import Done, EventWrite, Unchanged, command, lock
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import NeedsReason
from apps.pairings.games import Games
from apps.pairings.models import Amendment, Match, Round
from apps.pairings.repairs import Proposal, Remedy, apply_remedy, propose
from apps.pairings.results import editable_match, record_result
from apps.pairings.selectors.cut import preview_cut
from apps.pairings.selectors.seating import round_to_rearrange
from apps.pairings.selectors.stages import members_of, top_cut_of
from apps.pairings.selectors.tables import TableView, match_in, table_of, views_of
from apps.pairings.stale import round_has_changed
from apps.pairings.standings import StandingRow, standings_of
from apps.players.selectors import Player
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome


class Shift(NamedTuple):
    before: StandingRow
    after: StandingRow


class CutShift(NamedTuple):
    is_made: bool
    enters: list[Player]
    leaves: list[Player]


class Preview(NamedTuple):
    before: TableView
    after: TableView
    shifts: list[Shift]  # the two players first, then the others whose rank moves
    cut: CutShift | None
    bracket: str | None  # an Effect
    bracket_tables: list[TableView]
    proposal: Proposal | None
    warning: str  # why a reason is needed, or empty


@command(Action.ENTER_RESULT)
def correct_result(
    write: EventWrite,
    match_id: int,
    version: int,
    outcome: Outcome | None,
    score: GameScore | None = None,
    remedy: Remedy | None = None,
    expected: str | None = None,
    games: Games = (),
) -> Done | Unchanged:
    """Both or neither. Without a remedy, the console goes on offering one."""
    match = editable_match(write, match_id)
    done = record_result(
        write, match, version, outcome, score, games, while_running=False, exactly=bool(games)
    )
    if isinstance(done, Unchanged) and remedy not in (None, Remedy.KEEP):
        raise round_has_changed()
    if isinstance(done, Done) and remedy and (round_ := _paired_on(write.scope, match)):
        amendment = apply_remedy(write, round_, remedy, expected)
        return replace(done, subject=done.subject | {"amendment": amendment and amendment.pk})
    return done


def preview_correction(
    caller: Caller,
    event: Event,
    match_id: int,
    outcome: Outcome | None,
    score: GameScore | None = None,
    games: Games = (),
) -> Preview:
    """Makes the correction and rolls it back, so the preview cannot differ from the real thing."""
    with transaction.atomic():
        event, warning = lock(event), ""
        match = match_in(event, match_id)
        before, rows, through = table_of(event, match), standings_of(event), _through_to_the_cut(event, match)
        caller, newest = replace(caller, request_key="", reason=""), Amendment.objects.order_by("-id").first()
        try:
            receipt = correct_result(caller, event, match_id, match.version, outcome, score, games=games)
        except NeedsReason as needed:
            warning = str(needed)
            receipt = correct_result(
                replace(caller, reason="-"), event, match_id, match.version, outcome, score, games=games
            )
        event, match = lock(event), match_in(event, match_id)
        round_, now = _paired_on(event, match), {row.player.id: row for row in standings_of(event)}
        followed = Amendment.objects.filter(
            round__event=event, kind=Amendment.Kind.BRACKET, pk__gt=newest.pk if newest else 0
        )
        preview = Preview(
            before,
            table_of(event, match),
            _shifts(rows, now, before.entry_ids),
            _cut_shift(event, through, _through_to_the_cut(event, match), now),
            receipt.subject.get("bracket"),
            views_of(
                event,
                Match.objects.filter(pk__in=[made["match"] for change in followed for made in change.after]),
            ),
            propose(event, round_) if round_ and receipt.changed else None,
            warning,
        )
        transaction.set_rollback(True)
    return preview


def _paired_on(event: Event, match: Match) -> Round | None:
    round_ = round_to_rearrange(event)
    is_later = (
        round_ and round_.is_running and round_.stage_id == match.round.stage_id and round_ != match.round
    )
    return round_ if is_later else None


def _shifts(before: list[StandingRow], after: dict[int, StandingRow], own: tuple[int, ...]) -> list[Shift]:
    shifts = [Shift(row, after[row.player.id]) for row in before]
    moved = [
        shift for shift in shifts if shift.before.player.id in own or shift.before.rank != shift.after.rank
    ]
    return sorted(
        moved, key=lambda shift: (shift.before.player.id not in own, shift.after.rank or len(before))
    )


def _through_to_the_cut(event: Event, match: Match) -> set[int] | None:
    """Those tied on the line count as through."""
    if match.round.stage.is_top_cut or (top_cut := top_cut_of(event)) is None:
        return None
    cut = preview_cut(event, match.round.stage, top_cut).cut
    return set(map(int, [*cut.seeds, *(player for tie in cut.ties for player in tie.players)]))


def _cut_shift(
    event: Event, before: set[int] | None, after: set[int] | None, rows: dict[int, StandingRow]
) -> CutShift | None:
    if before is None or after is None or (top_cut := top_cut_of(event)) is None:
        return None
    enters, leaves = (
        [rows[player].player for player in sorted(players)] for players in (after - before, before - after)
    )
    return CutShift(members_of(top_cut).exists(), enters, leaves)
