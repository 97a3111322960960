"""Checks every round of a results file against the pairing rules."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.rules.checker import Verdict, check_round
from apps.rules.field import Field, Table
from apps.rules.pairing import ENGINES_THAT_PAIR_LEADERS
from apps.rules.results import MatchResult
from apps.rules.results_file import AsPaired, ResultsFile
from apps.rules.rounds import rounds_after
from apps.rules.scoring import Record, add_round
from apps.rules.sides import SideHistory, due_first_side


class RoundVerdict(NamedTuple):
    number: int
    verdict: Verdict
    later_changes: list[str]  # listed, never a failure


def verify(results: ResultsFile) -> Iterator[RoundVerdict]:
    records = {player.id: Record() for player in results.players}
    history = SideHistory() if results.sides_bear_on_pairing else None
    for number, matches in enumerate(results.rounds, start=1):
        tables, byes = _as_seated(matches)
        if paired := results.as_paired and results.as_paired[number - 1]:
            paired_byes = [] if paired.pairing.bye is None else [paired.pairing.bye]
            holds_leaders = paired.engine in ENGINES_THAT_PAIR_LEADERS
            verdict = check_round(
                paired.field, paired.pairing.tables, paired_byes, holds_leaders=holds_leaders
            )
            changes = list(_later_changes(paired, records, tables, byes))
            if history and paired.field.has_sides:
                changes += _later_side_changes(paired, history, matches)
            yield RoundVerdict(number, verdict, changes)
        else:
            seated = [player for table in tables for player in (table.a, table.b)] + byes
            field = Field.of(records, seated, rounds_after(number, results.planned_rounds))
            if history:
                field = history.onto(field)
                tables = _with_sides(field, tables, {match.absent for match in matches if match.absent})
            yield RoundVerdict(number, check_round(field, tables, byes, holds_leaders=False), [])
        add_round(records, matches, results.scoring)
        if history:
            history.add_results(matches)


def _with_sides(field: Field, tables: list[Table], absent: set[str]) -> list[Table]:
    """A walkover's `a` is whoever stayed, so its sides are taken to have been right."""
    player = {contender.id: contender for contender in field.players}
    due = {t: due_first_side(player[t.a], player[t.b]) for t in tables if t.b in absent}
    return [t._replace(first_side=found.first_side if (found := due.get(t)) else t.a) for t in tables]


def _later_side_changes(
    paired: AsPaired, history: SideHistory, matches: Sequence[MatchResult]
) -> Iterator[str]:
    for player in paired.field.players:
        if history.mark(player) != player:
            yield f"{player.id} was paired with other sides played than the results now give"
    played = {(match.a, match.b) for match in matches}
    for table in paired.pairing.tables:
        if (table.b, table.a) in played:
            yield f"table {table.number}: {table.a} and {table.b} swapped sides"


def _as_seated(matches: Sequence[MatchResult]) -> tuple[list[Table], list[str]]:
    """A walkover was paired as a table, so it is judged as one."""
    tables: list[Table] = []
    byes = []
    for match in matches:
        if opponent := match.b or match.absent:
            tables.append(Table(len(tables) + 1, match.a, opponent))
        else:
            byes.append(match.a)
    return tables, byes


def _later_changes(
    paired: AsPaired, records: dict[str, Record], tables: list[Table], byes: list[str]
) -> Iterator[str]:
    for player in paired.field.players:
        record = records[player.id]
        if record.points != player.points:
            yield f"{player.id} was paired on {player.points} points; the results now give {record.points}"
        elif (record.byes, frozenset(record.opponents)) != (player.byes, player.met):
            yield f"{player.id} was paired with other byes or opponents than the results now give"
    drawn = {frozenset((table.a, table.b)) for table in paired.pairing.tables}
    played = {frozenset((table.a, table.b)) for table in tables}
    for table in paired.pairing.tables:
        if frozenset((table.a, table.b)) not in played:
            yield f"table {table.number}: {table.a} and {table.b} were paired, but did not play"
    for table in tables:
        if frozenset((table.a, table.b)) not in drawn:
            yield f"{table.a} and {table.b} played, but were not paired"
    if paired.pairing.bye is not None and paired.pairing.bye not in byes:
        yield f"{paired.pairing.bye} drew the bye, but did not keep it"
    for holder in byes:
        if holder != paired.pairing.bye:
            yield f"{holder} had a bye that was not drawn"
