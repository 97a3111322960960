"""Checks seating, the bye, rematches, leaders and gaps of one Swiss round (§3.2.0)."""

from collections import Counter
from collections.abc import Iterator, Sequence

from apps.rules.checker import bounds
from apps.rules.checker.bounds import Seated
from apps.rules.checker.look_ahead import SearchTooLongError, best_round_looking_ahead
from apps.rules.checker.sides import judge_sided
from apps.rules.checker.verdict import Fault, FaultKind, Verdict
from apps.rules.field import LOOK_AHEAD_PLAYERS, Contender, Field, Table

DENSE_PROOF_PLAYERS = 256


def check_round(
    field: Field,
    tables: Sequence[Table],
    byes: Sequence[str],
    *,
    holds_leaders: bool = True,
    top_fixed: int = 0,
) -> Verdict:
    """Without `holds_leaders`, the best round with or without the leaders' aim passes.

    `top_fixed` is the most points at any table of the round that is outside `field`.
    """
    if faults := tuple(_seating_faults(field, tables, byes)):
        return Verdict(faults)
    if not field.players:
        return Verdict(gaps_proven=True)
    player = {contender.id: contender for contender in field.players}
    seated = [(player[table.a], player[table.b]) for table in tables]
    numbers = {name: table.number for table in tables for name in (table.a, table.b)}

    bye_faults = tuple(_bye_faults(field, [player[name] for name in byes]))
    if not seated:
        return Verdict(bye_faults, gaps_proven=True)
    if field.has_sides:
        verdict = judge_sided(field, tables, DENSE_PROOF_PLAYERS)
        return Verdict(bye_faults + verdict.faults, verdict.gaps_proven)
    if rematch_faults := tuple(_rematch_faults(field, seated, numbers, bool(byes) and not bye_faults)):
        return Verdict(bye_faults + rematch_faults)
    top = max(top_fixed, *(contender.points for table in seated for contender in table))
    verdict = _judge_points(field, seated, numbers, byes, top if holds_leaders else None)
    if not (holds_leaders or verdict.passed):
        with_leaders = _judge_points(field, seated, numbers, byes, top)
        verdict = with_leaders if with_leaders.passed else verdict
    return Verdict(bye_faults + verdict.faults, verdict.gaps_proven)


def _seating_faults(field: Field, tables: Sequence[Table], byes: Sequence[str]) -> Iterator[Fault]:
    expected = {player.id for player in field.players}
    places: list[tuple[str, int | None]] = [(name, t.number) for t in tables for name in (t.a, t.b)]
    seen = set()
    for name, number in places + [(name, None) for name in byes]:
        if name not in expected:
            yield Fault(FaultKind.SEATING, number, f"{name} is seated but is not in the field")
        elif name in seen:
            yield Fault(FaultKind.SEATING, number, f"{name} is seated twice")
        seen.add(name)
    for name in sorted(expected - seen):
        yield Fault(FaultKind.SEATING, None, f"{name} is in the field but has no seat")
    for number, count in Counter(table.number for table in tables).items():
        if count > 1:
            yield Fault(FaultKind.SEATING, number, "two matches share this table")


def _standing_for_bye(player: Contender) -> tuple[int, int]:
    return player.byes, player.points


def _bye_faults(field: Field, holders: list[Contender]) -> Iterator[Fault]:
    if len(holders) > 1:
        names = ", ".join(holder.id for holder in holders)
        yield Fault(FaultKind.BYE, None, f"wrong bye: {names} each have one, and a round has one at most")
        return
    due = min(field.players, key=_standing_for_bye)
    if holders and _standing_for_bye(holder := holders[0]) != _standing_for_bye(due):
        cause = "has had fewer byes" if due.byes < holder.byes else "has fewer points"
        yield Fault(FaultKind.BYE, None, f"wrong bye: {holder.id} has it, but {due.id} {cause}")


def _rematch_faults(
    field: Field, seated: list[Seated], numbers: dict[str, int], bye_may_move: bool
) -> Iterator[Fault]:
    rematches = [(a, b) for a, b in seated if a.id in b.met]
    if not rematches:
        return
    if bye_may_move:
        due = min(map(_standing_for_bye, field.players))
        may_rest = {player.id for player in field.players if _standing_for_bye(player) == due}
        needed = bounds.fewest_rematches(field.players, may_rest)
    else:
        needed = bounds.fewest_rematches([player for table in seated for player in table], set())
    if len(rematches) > needed:
        for a, b in rematches:
            message = (
                f"{a.id} and {b.id} have met: avoidable rematch ({len(rematches)} paired, {needed} needed)"
            )
            yield Fault(FaultKind.REMATCH, numbers[a.id], message)


def _judge_points(
    field: Field, seated: list[Seated], numbers: dict[str, int], byes: Sequence[str], top: int | None
) -> Verdict:
    """The leaders, who are on `top` points, and then the gaps."""
    players = [player for table in seated for player in table]
    found = bounds.distance(seated, top)
    if found == bounds.distance(bounds.nearest_points(players), top):
        return Verdict(gaps_proven=True)
    if len(players) > DENSE_PROOF_PLAYERS:
        too_wide = [(a, b) for a, b in bounds.narrowing_swap(seated, top) or () if a.points != b.points]
        needed = bounds.fewest_paired_down(players, top) if found[0] > 1 else None
        return Verdict((*_leader_faults(seated, top, needed, numbers), *_gap_faults(too_wide, numbers)))
    best = bounds.dense_optimum(players, top)
    looks_ahead = field.rounds_after and len(field.players) <= LOOK_AHEAD_PLAYERS and len(byes) <= 1
    if looks_ahead and bounds.distance(best, top) < found:
        try:
            best = best_round_looking_ahead(field, seated, byes[0] if byes else None, top) or best
        except SearchTooLongError:
            return Verdict()
    needed, least_gaps = bounds.distance(best, top)
    too_wide = bounds.beyond(seated, best) if found[1] > least_gaps else []
    faults = (*_leader_faults(seated, top, needed, numbers), *_gap_faults(too_wide, numbers))
    return Verdict(faults, gaps_proven=not faults)


def _leader_faults(
    seated: list[Seated], top: int | None, needed: int | None, numbers: dict[str, int]
) -> Iterator[Fault]:
    down = bounds.paired_down(seated, top)
    if needed is not None and len(down) > needed:
        for a, b in down:
            cause = f"a leader is paired down ({len(down)} paired, {needed} needed)"
            yield Fault(FaultKind.LEADERS, numbers[a.id], f"{_meeting(a, b)}: {cause}")


def _gap_faults(too_wide: list[Seated], numbers: dict[str, int]) -> Iterator[Fault]:
    for a, b in too_wide:
        yield Fault(FaultKind.GAPS, numbers[a.id], f"{_meeting(a, b)}: the gaps are wider than needed")


def _meeting(a: Contender, b: Contender) -> str:
    return f"{a.id} meets {b.id}, on {a.points} and {b.points} points"
