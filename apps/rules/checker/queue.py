"""Checks the matches that a queue starts: free tables, free players, and nobody passed over."""

from collections.abc import Iterator

from apps.rules.checker.verdict import Fault, FaultKind
from apps.rules.play import Bout, Draw, Play


def queue_faults(play: Play, draw: Draw, *, winner_stays: bool) -> Iterator[Fault]:
    latest = {player: bout for bout in play.bouts() for player in (bout.a, bout.b) if player}
    in_use = {bout.table for bout in play.bouts() if bout.ended is None}

    def idle_since(player: str) -> int:
        return max(play.arrived.get(player, 0), latest[player].ended or 0 if player in latest else 0)

    def may_stay(player: str) -> bool:
        bout = latest.get(player)
        return bout is not None and bout.winner is not None and (bout.winner == player) == winner_stays

    def is_playing(player: str) -> bool:
        return player in latest and latest[player].ended is None

    def have_just_met(a: str, b: str) -> bool:
        bout: Bout | None = latest.get(a)
        return bout is not None and bout is latest.get(b)

    seated = {player for table in draw.tables for player in (table.a, table.b)}
    passed_over = (p for p in play.present if p not in seated and not is_playing(p) and not may_stay(p))
    longest_waiting = sorted(passed_over, key=idle_since)[:2]
    for table in draw.tables:
        if table.number in in_use or not 1 <= table.number <= play.options.tables:
            yield Fault(FaultKind.SEATING, table.number, "this table is not free")
        for player, opponent in ((table.a, table.b), (table.b, table.a)):
            if is_playing(player):
                yield Fault(FaultKind.SEATING, table.number, f"{player} is still playing")
            for other in () if may_stay(player) else longest_waiting:
                if idle_since(other) < idle_since(player) and not have_just_met(other, opponent):
                    yield Fault(FaultKind.SEATING, table.number, f"{other} has waited longer than {player}")
