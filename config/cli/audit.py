"""What `verify` prints for an exported event."""

from collections.abc import Iterator
from typing import Any

from apps.rules.audit import PartAudit, Replay, RoundAudit, audit
from apps.rules.play import Bout
from apps.rules.results import Outcome
from apps.rules.results_file import ResultsFile
from apps.rules.results_file.record import CORRECTED, JOINED, SIDES, Change
from config.cli.output import player_labels, print_json, printable

_KINDS = {
    "corrected": "corrected later",
    "repaired": "re-paired",
    "paired_again": "paired again",
    "bracket": "the bracket followed a correction",
    "by_hand": "changed by hand",
    "typed": "typed in by hand",
    "awarded": "bye awarded",
    "moved": "moved to another table",
    "undone": "a change undone",
    "sides": "sides swapped",
    "joined": "two records joined",
}
_REPLAYS = {
    Replay.SAME: "seed {seed} replayed",
    Replay.OTHER_ENGINE: "seed {seed} not replayed: another version of the engine drew it",
    Replay.NO_DRAW: "no seed to replay",
    Replay.NO_ROUNDS: "the tables ran by themselves",
}


def print_audit(results: ResultsFile, as_json: bool) -> bool:
    """Whether it passed."""
    parts = audit(results)
    passed = all(part.passed for part in parts)
    if as_json:
        rounds = [_round_to_json(part, report) for part in parts for report in part.rounds]
        print_json({"ok": passed, "rounds": rounds, "stage_seeds": [_seal_to_json(part) for part in parts]})
    else:
        for part in parts:
            for line in _lines(part):
                print(printable(line))
    return passed


def _lines(part: PartAudit) -> Iterator[str]:
    record = part.record
    yield f"Stage {record.stage}, group {record.group} ({record.format})"
    if not part.rounds:
        yield "No round is closed yet."
    for report in part.rounds:
        title = f"Round {report.round.number}"
        if not report.faults:
            verdict = "ok" if report.is_judged else "not judged"
            unproven = " (least gaps not proven)" if report.gaps_proven is False else ""
            yield f"{title}: {verdict}{unproven}, {_REPLAYS[report.replay].format(seed=report.round.seed)}"
        for fault in report.faults:
            yield title + ("" if fault.table is None else f", table {fault.table}") + f": {fault.message}"
        yield from (f"{title}, {note}" for note in _notes(part, report))
    if part.seal_holds is None:
        yield f"The stage's seed is still secret. Its fingerprint: {record.lot_commitment}"
    elif part.seal_holds:
        yield f"The stage's seed {record.lot_seed} has the fingerprint {record.lot_commitment}"
    else:
        yield f"The stage's seed {record.lot_seed} does not have the fingerprint {record.lot_commitment}"


def _notes(part: PartAudit, report: RoundAudit) -> Iterator[str]:
    found = report.round
    if found.is_imported:
        yield "imported: what happened to it before is not recorded"
    if found.redraws:
        yield f"drawn again: {found.redraws} time" + "s" * (found.redraws > 1)
    if found.scoring != part.results.scoring:
        yield "changed later: the points for a result"
    if found.changes:
        names = player_labels(part.results)
        yield from (_describe(change, names) for change in found.changes)
    yield from (f"changed later: {change}" for change in report.later_changes)


def _describe(change: Change, names: dict[str, str]) -> str:
    def describe(bout: Bout) -> str:
        if bout.b is None:
            return names[bout.a] if change.kind == JOINED else f"bye for {names[bout.a]}"
        table = f"table {bout.table} {names[bout.a]} vs {names[bout.b]}"
        if bout.first_side and change.kind == SIDES:
            return f"{table}, {names[bout.first_side]} on the first side"
        return f"{table}, {_outcome(bout, names)}" if change.kind == CORRECTED else table

    sides = " -> ".join(
        "; ".join(map(describe, bouts)) or "nothing" for bouts in (change.before, change.after)
    )
    seed = "" if change.seed is None else f" (seed {change.seed})"
    bends = f" (bends: {', '.join(change.bends)})" if change.bends else ""
    return f"{_KINDS.get(change.kind, change.kind)}{seed}{bends}: {sides}"


def _outcome(bout: Bout, names: dict[str, str]) -> str:
    if bout.result is None:
        return "no result"
    if bout.result.outcome in (Outcome.DRAW, Outcome.DOUBLE_LOSS):
        return "a draw" if bout.result.outcome is Outcome.DRAW else "both lose"
    return f"{names[bout.winner or bout.a]} wins" + (" by walkover" if bout.result.absent else "")


def _round_to_json(part: PartAudit, report: RoundAudit) -> dict[str, Any]:
    return {
        "round": report.round.number,
        "ok": not report.faults,
        "gaps_proven": bool(report.gaps_proven),
        "faults": [fault._asdict() for fault in report.faults],
        "later_changes": list(_notes(part, report)),
        "stage": part.record.stage,
        "group": part.record.group,
        "judged": report.is_judged,
        "seed": report.round.seed,
        "replay": report.replay,
        "redraws": report.round.redraws,
        "changes": [change.kind for change in report.round.changes],
    }


def _seal_to_json(part: PartAudit) -> dict[str, Any]:
    record = part.record
    return {
        "stage": record.stage,
        "group": record.group,
        "commitment": record.lot_commitment,
        "seed": record.lot_seed,
        "ok": part.seal_holds,
    }
