"""Judges each round of an exported event on the field as it was when paired, and replays its seed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import NamedTuple

from apps.rules.audit.rewind import UnexplainedError, as_drawn, as_known_for, seats_of
from apps.rules.checker import Fault, check_draw, check_round
from apps.rules.field import Field, Table
from apps.rules.formats import FORMATS
from apps.rules.pairing import ENGINE_VERSION, ENGINES_THAT_PAIR_LEADERS, pair_round
from apps.rules.play import Bout, Bye, Draw, Play, Purpose
from apps.rules.random_order import commitment_to
from apps.rules.results_file import MAX_PLAYERS, AsPaired, ResultsFile
from apps.rules.results_file.model import players_in
from apps.rules.results_file.record import TYPED, RecordedRound, StageRecord, in_order, players_at
from apps.rules.sides import SideHistory, chooser_in_cut

# They differ only in pairing by points, so every other draw of theirs replays.
_ENGINES_ALIKE = frozenset({"1", "2"})


class Finding(NamedTuple):
    """A Fault that is against no pairing rule: the file does not agree with itself."""

    kind: str
    table: int | None
    message: str


class Replay(StrEnum):
    SAME = auto()
    DIFFERS = auto()
    OTHER_ENGINE = auto()
    NO_DRAW = auto()  # typed in, imported, or nobody to pair
    NO_ROUNDS = auto()  # casual tables


@dataclass
class RoundAudit:
    round: RecordedRound
    faults: list[Fault | Finding] = field(default_factory=list)
    replay: Replay = Replay.NO_DRAW
    is_judged: bool = False  # there was a draw to hold against the rules
    gaps_proven: bool | None = None  # only where it was paired by points
    later_changes: list[str] = field(default_factory=list)  # listed, never a failure

    def fail(self, message: str, table: int | None = None) -> None:
        self.faults.append(Finding("record", table, message))


@dataclass
class PartAudit:
    results: ResultsFile
    record: StageRecord
    rounds: list[RoundAudit]

    @property
    def seal_holds(self) -> bool | None:
        """None while the stage's seed is secret."""
        seed = self.record.lot_seed
        return None if seed is None else commitment_to(seed) == self.record.lot_commitment

    @property
    def passed(self) -> bool:
        return self.seal_holds is not False and not any(found.faults for found in self.rounds)


def audit(results: ResultsFile) -> list[PartAudit]:
    return [
        PartAudit(part, part.record, list(_rounds(part, part.record)))
        for part in (results, *results.parts)
        if part.record
    ]


def _rounds(results: ResultsFile, record: StageRecord) -> Iterator[RoundAudit]:
    if FORMATS[record.format].is_continuous:
        yield from (RoundAudit(found, replay=Replay.NO_ROUNDS) for found in record.rounds)
        return
    earlier: list[tuple[RecordedRound, list[Bout]]] = []
    for found, bouts in results.recorded_rounds():
        report, paired = RoundAudit(found), found.as_paired
        if found.purpose is Purpose.REGULAR:
            _match_results_to_seats(report, bouts, map(players_in, results.rounds[len(earlier)]))
            own = results.as_paired[len(earlier)] if results.as_paired else None
            paired = [own] if own else []
        try:
            drawn = as_drawn(found)
            play = _play_then(results, record, found, earlier, drawn)
        except UnexplainedError as error:
            report.fail(str(error), error.table)
        else:
            if paired:
                # Stored points follow the scoring, so those of a drawn game cannot be wound back.
                was_rescored = found.scoring != results.scoring and any(
                    b.result and b.result.points for b in play.bouts()
                )
                _judge_as_paired(report, paired, drawn, play, was_rescored)
            elif drawn and found.purpose is not Purpose.REGULAR:
                report.fail("an extra round needs its as_paired")
            elif drawn and not any(change.kind == TYPED for change in found.changes):
                _judge_by_format(report, record.format, drawn, play)
            elif drawn:
                report.fail("the round was typed in, but holds matches that were not")
        yield report
        if found.purpose is Purpose.REGULAR:
            earlier.append((found, bouts))


def _match_results_to_seats(report: RoundAudit, bouts: list[Bout], played: Iterable[frozenset[str]]) -> None:
    seats = seats_of(bouts)
    for players in played:
        if players not in seats:
            report.fail(f"there is a result for {_names(players)}, but no such seat")
    if len(missing := [bout for bout in bouts if bout.result is None]) > report.round.unreported:
        for bout in missing:
            report.fail(f"the result for {_names(players_at(bout))} is missing", bout.table)


def _play_then(
    results: ResultsFile,
    record: StageRecord,
    found: RecordedRound,
    earlier: list[tuple[RecordedRound, list[Bout]]],
    drawn: list[Bout],
) -> Play:
    format_, seeds = FORMATS[record.format], record.seeds
    if not format_.has_fixed_players:
        seeds = seeds | {player.id: 0 for player in results.players if player.id not in seeds}
    # Outside a knockout players come and go, so the field is those who were paired.
    seated = {player for bout in drawn for player in players_at(bout)}
    left = found.left if format_.is_knockout else [player for player in seeds if player not in seated]
    return Play(
        seeds,
        found.scoring,
        results.profile.tiebreakers,
        replace(record.options, places_played=found.places_played),
        [as_known_for(found.number, *before) for before in earlier],
        in_order(left),
        has_sides=record.has_sides,
    )


def _judge_as_paired(
    report: RoundAudit, paired: list[AsPaired], drawn: list[Bout], play: Play, was_rescored: bool
) -> None:
    found = report.round
    expected: dict[frozenset[str], int | None] = {}
    report.is_judged = report.gaps_proven = True
    for then, pairing, engine in paired:
        draw = Draw.of(then, pairing)
        byes = [bye.player for bye in draw.byes]
        verdict = check_round(then, draw.tables, byes, holds_leaders=engine in ENGINES_THAT_PAIR_LEADERS)
        report.faults += verdict.faults
        report.gaps_proven = report.gaps_proven and verdict.gaps_proven
        expected |= _matches(draw)
        for difference in _field_differences(then, play, is_regular=found.purpose is Purpose.REGULAR):
            if was_rescored:
                report.later_changes.append(difference)
            else:
                _unexplained(report, difference)
        if then.has_sides and found.purpose is Purpose.REGULAR:
            for difference in _side_differences(then, draw, drawn, play):
                _unexplained(report, difference)
        if found.is_imported or len(then.players) < 2:
            continue
        # Each further group is paired from the next seed.
        if pairing.seed is None or found.seed is None or not 0 <= pairing.seed - found.seed < MAX_PLAYERS:
            report.fail("as_paired does not have the round's seed")
        elif engine != ENGINE_VERSION:
            report.replay = Replay.OTHER_ENGINE
        else:
            _compare_replay(report, draw, Draw.of(then, pair_round(then, pairing.seed)))
    seats = seats_of(drawn)
    for players, table in expected.items():
        if players not in seats:
            _unexplained(
                report, f"{_names(players)}: drawn, but not seated so, and no change is listed", table
            )
    for players, bout in seats.items():
        if players not in expected:
            _unexplained(
                report, f"{_names(players)}: seated, but not drawn so, and no change is listed", bout.table
            )


def _field_differences(then: Field, play: Play, *, is_regular: bool) -> Iterator[str]:
    """An extra round also counts earlier extra rounds as meetings and byes."""
    for player in then.players:
        record = play.records[player.id]
        if record.points != player.points:
            yield f"{player.id} was paired on {player.points} points, but the results give {record.points}"
        elif is_regular and (record.byes, frozenset(record.opponents)) != (player.byes, player.met):
            yield f"{player.id} was paired with other byes or opponents than the results give"


def _side_differences(then: Field, draw: Draw, drawn: list[Bout], play: Play) -> Iterator[str]:
    history, seats = SideHistory.of(play), seats_of(drawn)
    for player in then.players:
        if history.mark(player) != player:
            yield f"{player.id} was paired with other sides played than the results give"
    for table in draw.tables:
        seat = seats.get(frozenset((table.a, table.b)))
        was_chosen = play.options.is_top_cut and chooser_in_cut(history, table.a, table.b, play.seeds)
        if seat and seat.first_side != table.first_side and not was_chosen:
            yield f"{table.a} and {table.b} swapped sides, and no change is listed"


def _unexplained(report: RoundAudit, message: str, table: int | None = None) -> None:
    if report.round.is_imported:  # its changes were not recorded here
        report.later_changes.append(message)
    else:
        report.fail(message, table)


def _judge_by_format(report: RoundAudit, format_key: str, drawn: list[Bout], play: Play) -> None:
    found, format_ = report.round, FORMATS[format_key]
    if found.is_imported and play.options.is_top_cut:
        return  # another program's bracket need not have the shape of ours
    draw = Draw(
        tuple(
            Table(bout.table or 0, bout.a, bout.b, slot=bout.slot, first_side=bout.first_side)
            for bout in drawn
            if bout.b
        ),
        tuple(Bye(bout.a, slot=bout.slot) for bout in drawn if bout.b is None),
    )
    report.is_judged = True
    holds_leaders = found.engine in ENGINES_THAT_PAIR_LEADERS
    report.faults += check_draw(format_key, play, draw, holds_leaders=holds_leaders).faults
    if found.is_imported or len(play.present) < 2:
        return
    if found.seed is None:
        report.fail("the round has no seed")
    elif found.engine not in _ENGINES_ALIKE:
        report.replay = Replay.OTHER_ENGINE
    elif (format_.is_knockout and format_.is_over(play)) or _has_too_few(format_.field_of(play)):
        report.fail("by the earlier results, there was no round left to play")
    else:
        _compare_replay(report, draw, format_.pair(play, found.seed))


def _has_too_few(to_pair: Field | None) -> bool:
    return to_pair is not None and len(to_pair.players) < 2


def _compare_replay(report: RoundAudit, draw: Draw, again: Draw) -> None:
    """By who meets whom: the venue numbers the tables."""
    listed, replayed = _matches(draw), _matches(again)
    if listed.keys() != replayed.keys():
        report.replay = Replay.DIFFERS
        table = next((table for players, table in listed.items() if players not in replayed), None)
        report.fail(f"seed {report.round.seed} gives another round", table)
    elif report.replay is Replay.NO_DRAW:
        report.replay = Replay.SAME


def _matches(draw: Draw) -> dict[frozenset[str], int | None]:
    byes: dict[frozenset[str], int | None] = {frozenset([bye.player]): None for bye in draw.byes}
    return {frozenset((table.a, table.b)): table.number for table in draw.tables} | byes


def _names(players: frozenset[str]) -> str:
    return " and ".join(sorted(players)) + (" (a bye)" if len(players) == 1 else "")
