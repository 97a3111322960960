"""What the model keeps about an event, and how it refuses."""

from dataclasses import dataclass, field
from typing import NamedTuple

THIS, NEXT = "this_match", "next_match"


class Refused(Exception):
    pass


class Needless(Refused):
    """It is so already. The product may refuse, or do nothing."""


def require(condition, why, kind=Refused):
    if not condition:
        raise kind(why)


class Plan(NamedTuple):
    wins_needed: int
    rounds: int  # of Swiss; 0 for a bracket alone
    cut: int = 0


class Moment(NamedTuple):
    """What a judge saw of one player."""

    round: int
    is_running: bool
    table: frozenset | None
    is_in_play: bool


@dataclass
class Player:
    name: str
    has_dropped: bool = False
    left_at: int | None = None  # by a drop or a disqualification
    left_in: int = 0  # how many of the rounds had been published by then

    @property
    def has_left(self):
        return self.left_at is not None


@dataclass
class Penalty:
    player: str
    level: int
    is_ejected: bool
    ruling: int  # shared by a joint penalty
    timing: str
    moment: Moment
    status: str = "given"  # or proposed, declined, rescinded
    is_waived: bool = False
    takes: int | None = None  # the round whose match it loses
    game: int = 0  # which game of that match, shared by two who lose it at once
    passes: tuple | None = None  # the round and players of a match that it waits beyond
    has_waited: bool = False
    served_by: str = ""  # a drop or a closing, which can be undone

    def is_due_at(self, table):
        number, players = self.passes or (0, None)
        return table.round > number or (table.round == number and players != set(table.players))


@dataclass
class Round:
    number: int
    tables: list = field(default_factory=list)
    lines: list | None = None  # in a bracket
    skipped: list = field(default_factory=list)  # the lines of steps before it that held only byes
    is_running: bool = True

    @property
    def first_lines(self):
        return [*self.skipped, self.lines][0]
