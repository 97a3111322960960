"""What happened at a table. Points are always derived from this, never stored."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple


class Outcome(StrEnum):
    A = "a"
    B = "b"
    DRAW = "draw"
    DOUBLE_LOSS = "double_loss"
    BYE = "bye"


class MatchResult(NamedTuple):
    """A finished match. A walkover is a bye that names the `absent` player (§6.3)."""

    a: str
    b: str | None
    outcome: Outcome
    absent: str | None = None
    points: tuple[int, ...] | None = None  # only where the outcome does not give them
    table: int | None = None


Rounds = Sequence[Sequence[MatchResult]]
