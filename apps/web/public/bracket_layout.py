"""Places a bracket's boxes on sheets, each small enough for a screen or a page of A4 on its side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.rules.formats.base import Box
from apps.rules.play import Section, Slot

ROWS_A_SHEET, COLUMNS_A_SHEET = 8, 6
ROWS_A_CLOSE_UP = 4


class Placed(NamedTuple):
    box: Box
    column: int
    row: float
    feeders: list["Placed"]


class BracketSheet(NamedTuple):
    tree: tuple[Section, int]  # which bracket, and the best place at stake
    boxes: list[Placed]


def lay_out(boxes: Sequence[Box]) -> list[BracketSheet]:
    trees = _trees_of(boxes)
    return [BracketSheet(tree, placed) for tree in trees for placed in _sheets_of(trees[tree], ROWS_A_SHEET)]


def lay_out_close_up(boxes: Sequence[Box]) -> list[BracketSheet]:
    """For the venue screen: the round in play and the next, or else the last two, a few boxes a sheet."""
    trees = _trees_of(boxes)
    is_over = not any(map(_is_to_come, boxes))
    sheets = []
    for tree, own in trees.items():
        rounds = list(dict.fromkeys(slot[:2] for slot in own))
        to_come = [rounds.index(slot[:2]) for slot, box in own.items() if _is_to_come(box)]
        shown = rounds[: min(to_come, default=len(rounds)) + 2][-2:]
        near = {slot: box for slot, box in own.items() if slot[:2] in shown}
        if (to_come or is_over) and any(corner.player for box in near.values() for corner in box.corners):
            sheets += [BracketSheet(tree, placed) for placed in _sheets_of(near, ROWS_A_CLOSE_UP)]
    return sheets


def _is_to_come(box: Box) -> bool:
    if box.bout:
        return box.bout.result is None
    return box.winner is None and any(corner.player or corner.is_pending for corner in box.corners)


def _trees_of(boxes: Sequence[Box]) -> dict[tuple[Section, int], dict[Slot, Box]]:
    trees: dict[tuple[Section, int], dict[Slot, Box]] = {}
    for box in boxes:
        section = Section.WINNERS if box.slot.section is Section.FINAL else box.slot.section
        trees.setdefault((section, box.slot.first), {})[box.slot] = box
    order = sorted(trees, key=lambda tree: (list(Section).index(tree[0]), tree[1]))
    return {tree: trees[tree] for tree in order}


def _sheets_of(remaining: dict[Slot, Box], most_rows: int) -> Iterator[list[Placed]]:
    """Takes the largest branches that fit, from the first round on, until the rest fits too."""
    while remaining:
        rows: dict[Slot, int] = {}
        columns: dict[Slot, int] = {}
        for box in remaining.values():
            feeders = [feeder.slot for feeder in _feeders(box, remaining)]
            rows[box.slot] = sum(rows[slot] for slot in feeders) or 1
            columns[box.slot] = 1 + max((columns[slot] for slot in feeders), default=0)
        fitting = {
            slot: box
            for slot, box in remaining.items()
            if rows[slot] <= most_rows and columns[slot] <= COLUMNS_A_SHEET
        }
        fed = {feeder.slot for box in fitting.values() for feeder in _feeders(box, fitting)}
        rounds = list(dict.fromkeys(slot[:2] for slot in fitting))
        sheet: list[Placed] = []
        for root in (box for slot, box in fitting.items() if slot not in fed):
            if _rows_used(sheet) + rows[root.slot] > most_rows:
                yield sheet
                sheet = []
            _place(root, fitting, rounds, sheet)
        yield sheet
        remaining = {slot: box for slot, box in remaining.items() if slot not in fitting}


def _place(
    box: Box, boxes: dict[Slot, Box], rounds: list[tuple[Section, int]], sheet: list[Placed]
) -> Placed:
    """A box stands level with the middle of its feeders, or on the next free row."""
    feeders = [_place(feeder, boxes, rounds, sheet) for feeder in _feeders(box, boxes)]
    row = sum(feeder.row for feeder in feeders) / len(feeders) if feeders else _rows_used(sheet)
    sheet.append(Placed(box, rounds.index(box.slot[:2]), row, feeders))
    return sheet[-1]


def _feeders(box: Box, boxes: dict[Slot, Box]) -> list[Box]:
    return [boxes[c.source] for c in box.corners if c.source and not c.as_loser and c.source in boxes]


def _rows_used(sheet: list[Placed]) -> int:
    return sum(not placed.feeders for placed in sheet)
