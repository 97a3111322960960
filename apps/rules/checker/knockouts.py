"""Checks a knockout round by counting losses and by arithmetic on the seeds, with no bracket built."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from apps.rules.checker.verdict import Fault, FaultKind
from apps.rules.field import Table
from apps.rules.play import Draw, Play, Section, Slot


def single_bracket_faults(play: Play, draw: Draw) -> Iterator[Fault]:
    yield from _single_faults(play, draw)
    size = _size(play)
    for table in draw.tables:
        if (slot := Slot.parse(table.slot)).section is Section.MAIN:
            yield from _seeding_faults(play, table, size, slot.level)


def redrawn_faults(play: Play, draw: Draw) -> Iterator[Fault]:
    yield from _single_faults(play, draw)
    pool_of = {player: Slot.parse(table.slot).first for table in draw.tables for player in (table.a, table.b)}
    fewest: dict[int, int] = {}
    for player, pool in pool_of.items():
        fewest[pool] = min(play.records[player].byes, fewest.get(pool, len(play.rounds)))
    pools = [Slot.parse(bye.slot).first for bye in draw.byes]
    for bye, pool in zip(draw.byes, pools, strict=True):
        if pools.count(pool) > 1 or play.records[bye.player].byes > fewest.get(pool, -1):
            yield Fault(FaultKind.BYE, None, f"wrong bye: {bye.player} has it")


def double_bracket_faults(play: Play, draw: Draw) -> Iterator[Fault]:
    alone, together = _losers(play)
    losses, beaten, size = Counter(alone + together), set(alone), _size(play)
    if not draw.tables:
        yield Fault(FaultKind.SEATING, None, "the round has no match")
    for table in draw.tables:
        slot = Slot.parse(table.slot)
        for player in (table.a, table.b):
            # In the upper bracket, a loss can only be one that both players took.
            misplaced = (
                player in beaten
                if slot.section is Section.WINNERS
                else slot.section is Section.LOSERS and not losses[player]
            )
            if losses[player] > 1 or misplaced:
                yield Fault(
                    FaultKind.SEATING, table.number, f"{player} cannot play here with {losses[player]} losses"
                )
        if slot.section is Section.WINNERS:
            yield from _seeding_faults(play, table, size, size >> (slot.level - 1))


def _single_faults(play: Play, draw: Draw) -> Iterator[Fault]:
    losses = Counter(chain(*_losers(play)))
    unbeaten = {player for player in play.present if not losses[player]}
    for table in draw.tables:
        slot = Slot.parse(table.slot)
        for player in (table.a, table.b):
            if (player in unbeaten) != (slot.section is Section.MAIN):
                yield Fault(
                    FaultKind.SEATING, table.number, f"{player} cannot play here with {losses[player]} losses"
                )
        if slot.first >= play.options.places_played:
            yield Fault(FaultKind.SEATING, table.number, f"place {slot.first} is not played for")
    seated = {player for table in draw.tables for player in (table.a, table.b)} | {
        bye.player for bye in draw.byes
    }
    if len(unbeaten) > 1:
        for player in sorted(unbeaten - seated):
            yield Fault(FaultKind.SEATING, None, f"{player} is unbeaten but has no seat")


def _losers(play: Play) -> tuple[list[str], list[str]]:
    """Once for each loss: those whom someone beat, and those who lost together."""
    beaten: list[str] = []
    both: list[str] = []
    for bout in play.bouts():
        if bout.b and bout.result:
            if (winner := bout.winner) is None:
                both += (bout.a, bout.b)
            else:
                beaten.append(bout.b if winner == bout.a else bout.a)
    return beaten, both


def _size(play: Play) -> int:
    size, last_seed = 2, max(play.seeds.values())
    while size < last_seed:
        size *= 2
    return size


def _seeding_faults(play: Play, table: Table, size: int, players_in_round: int) -> Iterator[Fault]:
    a, b = play.seeds[table.a], play.seeds[table.b]
    while size > players_in_round:
        # A winner takes over the better of the two seeds, or the line that the two lines join in.
        a, b = ((seed + 1) // 2 if play.options.by_hand else min(seed, size + 1 - seed) for seed in (a, b))
        size //= 2
    if not ((a + 1) // 2 == (b + 1) // 2 and a != b if play.options.by_hand else a + b == size + 1):
        yield Fault(
            FaultKind.SEATING, table.number, f"{table.a} and {table.b} do not meet here in the bracket"
        )
