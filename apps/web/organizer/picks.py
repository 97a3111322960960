"""The results that a table offers with one tap or one key."""

from typing import NamedTuple

from apps.rules.match_formats import GameScore, MatchFormat
from apps.rules.results import Outcome


class Pick(NamedTuple):
    outcome: Outcome
    score: GameScore | None
    key: str

    @property
    def value(self) -> str:
        return f"{self.outcome}-{self.score.a}-{self.score.b}" if self.score else str(self.outcome)

    @property
    def label(self) -> str:
        """From the winner's side."""
        return f"{max(self.score)}–{min(self.score.a, self.score.b)}" if self.score else ""


class Picks(NamedTuple):
    a: list[Pick]
    draw: Pick
    b: list[Pick]

    @property
    def have_scores(self) -> bool:
        return self.a[0].score is not None

    def named(self, value: str) -> Pick | None:
        return next((pick for pick in (*self.a, self.draw, *self.b) if pick.value == value), None)


def picks_for(match_format: MatchFormat) -> Picks:
    draw, wins = Pick(Outcome.DRAW, None, "D"), match_format.wins_needed
    if wins == 1:
        return Picks([Pick(Outcome.A, None, "A")], draw, [Pick(Outcome.B, None, "B")])
    return Picks(
        [Pick(Outcome.A, GameScore(wins, lost), shift + "A") for lost, shift in enumerate(("", "Shift+"))],
        draw,
        [Pick(Outcome.B, GameScore(lost, wins), shift + "B") for lost, shift in enumerate(("", "Shift+"))],
    )
