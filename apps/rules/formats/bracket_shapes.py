"""The shapes of fixed brackets. They depend on the size alone, and hold no player."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from apps.rules.play import Section, Slot


class Feed(NamedTuple):
    """Where a side of a match comes from: a line of the first round, or an earlier match."""

    seat: int  # the lines come first, and then each match's winner and loser
    node: "Node | None" = None
    as_loser: bool = False


@dataclass(eq=False, slots=True)
class Node:
    slot: Slot
    key: str  # the slot as a bout holds it
    feeds: tuple[Feed, Feed]
    wave: int  # matches of one wave are played in one round
    winner_seat: int
    worst_place: int = 0  # of someone who wins nothing from here on
    winner_place: int | None = None  # where the winner has no further match


def bracket_size(players: int) -> int:
    return max(2, 1 << (players - 1).bit_length())


@lru_cache(maxsize=8)
def seeds_by_line(size: int) -> tuple[int, ...]:
    """1, 8, 4, 5, 2, 7, 3, 6: the top seeds meet last, and get the byes."""
    seeds = [1]
    while len(seeds) < size:
        seeds = [seed for top in seeds for seed in (top, 2 * len(seeds) + 1 - top)]
    return tuple(seeds)


class _Shape:
    def __init__(self, size: int) -> None:
        self.lines = [Feed(line) for line in range(size)]
        self.nodes: list[Node] = []

    def add_round(
        self, section: Section, level: int, a: list[Feed], b: list[Feed], first: int = 1
    ) -> list[Node]:
        wave = 1 + max(feed.node.wave if feed.node else 0 for feed in (a[0], b[0]))
        for position, feeds in enumerate(zip(a, b, strict=True)):
            slot = Slot(section, level, position, first)
            self.nodes.append(Node(slot, str(slot), feeds, wave, len(self.lines) + 2 * len(self.nodes)))
        return self.nodes[-len(a) :]


@lru_cache(maxsize=8)
def single_shape(size: int, places_played: int) -> tuple[Node, ...]:
    shape = _Shape(size)

    def play_for(first: int, feeds: list[Feed]) -> None:
        section, half = Section.MAIN if first == 1 else Section.PLACES, len(feeds) // 2
        matches = shape.add_round(section, len(feeds), feeds[::2], feeds[1::2], first)
        for node in matches:
            node.worst_place = first + len(feeds) - 1
        if half == 1:
            matches[0].winner_place = first
            return
        play_for(first, _winners(matches))
        if first + half < places_played:
            play_for(first + half, _losers(matches))

    play_for(1, shape.lines)
    return tuple(shape.nodes)


@lru_cache(maxsize=8)
def double_shape(size: int) -> tuple[Node, ...]:
    shape = _Shape(size)
    upper, lower = shape.lines, list[Feed]()
    still_in, upper_level, lower_level = size, 0, 0

    def lower_round(a: list[Feed], b: list[Feed]) -> list[Feed]:
        nonlocal still_in, lower_level
        lower_level += 1
        matches = shape.add_round(Section.LOSERS, lower_level, a, b)
        for node in matches:
            node.worst_place = still_in
        still_in -= len(matches)
        return _winners(matches)

    while len(upper) > 1:
        upper_level += 1
        matches = shape.add_round(Section.WINNERS, upper_level, upper[::2], upper[1::2])
        upper, falling = _winners(matches), _losers(matches)
        # Those who fall cross over, each time another way, so that rematches come late.
        half = len(falling) // 2
        crossed = falling[::-1] if upper_level % 2 == 0 else falling[half:] + falling[:half]
        lower = lower_round(crossed, lower) if lower else falling
        if len(lower) > 1:
            lower = lower_round(lower[::2], lower[1::2])

    # The second final needs no rule: it has two players only if the first one's loser has a life left.
    first_final = shape.add_round(Section.FINAL, 1, upper, lower)
    (second_final,) = shape.add_round(Section.FINAL, 2, _winners(first_final), _losers(first_final))
    second_final.worst_place, second_final.winner_place = 2, 1
    for node in reversed(shape.nodes):
        for feed in node.feeds:
            if feed.node and feed.as_loser:
                feed.node.worst_place = node.worst_place
    return tuple(shape.nodes)


def _winners(matches: list[Node]) -> list[Feed]:
    return [Feed(node.winner_seat, node) for node in matches]


def _losers(matches: list[Node]) -> list[Feed]:
    return [Feed(node.winner_seat + 1, node, as_loser=True) for node in matches]
