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


GAME_OUTCOMES = (Outcome.A, Outcome.B, Outcome.DRAW)
_MIRRORED = {Outcome.A: Outcome.B, Outcome.B: Outcome.A}


class MatchResult(NamedTuple):
    """A finished match. A walkover is a bye that names the `absent` player (§6.3)."""

    a: str
    b: str | None
    outcome: Outcome
    absent: str | None = None
    points: tuple[int, ...] | None = None  # only where the outcome does not give them
    table: int | None = None
    # Only in a file, of a double-sided match: the game with `a` on the first side, then the other.
    games: tuple[Outcome, ...] | None = None

    def with_first(self, player: str | None) -> "MatchResult":
        """The same result with `player` as `a`, if that is its `b`."""
        if self.b is None or player != self.b:
            return self
        return self._replace(
            a=self.b,
            b=self.a,
            outcome=_MIRRORED.get(self.outcome, self.outcome),
            points=self.points and self.points[::-1],
            games=self.games and tuple(_MIRRORED.get(game, game) for game in reversed(self.games)),
        )


Rounds = Sequence[Sequence[MatchResult]]
