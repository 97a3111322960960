"""What a corrected result does to a knockout that has gone on (§8.5). Callers are inside the gate."""

from enum import StrEnum, auto

from apps.events.gate import EventWrite
from apps.pairings.amendments import replace_matches
from apps.pairings.models import Amendment, Match, Result, Round
from apps.pairings.selectors.history import as_at, plays_before
from apps.pairings.selectors.seating import has_begun_at
from apps.pairings.selectors.tables import TableView, tables_of
from apps.pairings.storage import void_round
from apps.rules.checker import check_draw
from apps.rules.field import Reason, Table
from apps.rules.play import Bye, Draw
from apps.rules.results import Outcome
from apps.rules.sides import with_sides


class Effect(StrEnum):
    FOLLOWS = auto()  # the next round now seats the right player
    STANDS = auto()  # played pairings stay, so only the record changes


def who_goes_on(match: Match) -> int:
    """A seat, or Result.NOBODY."""
    result = match.results.get(voided_at=None)
    if result.went_on is not None:
        return result.went_on
    by_outcome = {Outcome.A.value: 0, Outcome.B.value: 1}.get(result.outcome, result.advances)
    return Result.NOBODY if by_outcome is None else by_outcome


def carry_forward(write: EventWrite, match: Match, went_on: int) -> Effect | None:
    """`went_on` is the seat that did before the correction, which is stored already."""
    later = list(Round.objects.published().filter(stage=match.round.stage, number__gt=match.round.number))
    if not later or who_goes_on(match) == went_on:
        return None
    # A random pairing of another number of players would be another round.
    keeps_its_lot = match.round.stage.rules.is_bracket_fixed or Result.NOBODY not in (
        went_on,
        who_goes_on(match),
    )
    if (
        len(later) == 1
        and later[0].is_running
        and keeps_its_lot
        and _re_pair(write, later[0], *match.entry_ids())
    ):
        return Effect.FOLLOWS
    match.results.filter(voided_at=None).update(went_on=went_on)
    return Effect.STANDS


def seat_again(write: EventWrite, round_: Round, entry_id: int) -> bool:
    """For a player who is back, where only this round was paired without them. Whether the bracket could."""
    return (
        round_.is_running
        and round_.stage.rules.is_bracket_fixed
        and _re_pair(write, round_, entry_id, entry_id, kind=Amendment.Kind.RETURNED)
    )


def _re_pair(
    write: EventWrite, round_: Round, first: int, second: int, *, kind: str = Amendment.Kind.BRACKET
) -> bool:
    format_, posted = round_.stage.rules, tables_of(write.scope, round_)
    assert round_.published_at is not None
    play = as_at(plays_before(write.scope, round_)[0], round_.published_at)
    # These sides are for the check alone: a table that stays keeps its own.
    draw = with_sides(play, format_.re_pair(play, _as_draw(posted), str(first), str(second)), 0)
    if draw.tables and not check_draw(format_.key, play, draw).passed:
        return False
    new = [
        replace_matches.new_match((int(t.a), int(t.b)), (Reason.MENDED,), slot=t.slot) for t in draw.tables
    ]
    new += [replace_matches.new_match((int(bye.player),), bye.reasons, slot=bye.slot) for bye in draw.byes]
    wanted = {(made.slot, frozenset(made.entry_ids)): made for made in new}
    old = [table for table in posted if wanted.pop((table.slot, frozenset(table.entry_ids)), None) is None]
    if any(has_begun_at(round_, table) for table in old):
        return False
    if not new:
        void_round(write, round_)  # such as a second final that is not needed after all
    elif old or wanted:
        numbered = replace_matches.in_place_of(write.scope, round_, old, list(wanted.values()))
        replace_matches.replace_matches(write, round_, old, numbered, kind)
    return True


def _as_draw(tables: list[TableView]) -> Draw:
    return Draw(
        tuple(
            Table(t.table or 0, str(t.a.player.id), str(t.b.player.id), slot=t.slot) for t in tables if t.b
        ),
        tuple(Bye(str(t.a.player.id), tuple(map(Reason, t.reasons)), t.slot) for t in tables if t.b is None),
    )
