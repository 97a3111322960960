"""The results that a table offers with one tap or one key."""

from typing import NamedTuple

from apps.rules.match_formats import GameScore, MatchFormat
from apps.rules.results import Outcome
from apps.rules.typed_results import parse_result


class Pick(NamedTuple):
    outcome: Outcome
    score: GameScore | None
    key: str

    @property
    def value(self) -> str:
        return pick_value(self.outcome, self.score)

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


def pick_value(outcome: Outcome | None, score: GameScore | None) -> str:
    games = score[:2] if score and not score[2] else score or ()
    return "-".join(map(str, (outcome or "", *games)))


def parse_pick(value: str) -> tuple[Outcome | None, GameScore | None]:
    """What `pick_value` wrote, or a result as it is typed."""
    word, _, games = value.partition("-")
    outcome = next((outcome for outcome in Outcome if outcome == word), None)
    if outcome is None or (games and not games[0].isdecimal()):
        return parse_result(value)
    return outcome, parse_result(games)[1] if games else None


def picks_for(match_format: MatchFormat) -> Picks:
    draw, wins = Pick(Outcome.DRAW, None, "D"), match_format.wins_needed
    if wins == 1:
        return Picks([Pick(Outcome.A, None, "A")], draw, [Pick(Outcome.B, None, "B")])
    return Picks(
        [Pick(Outcome.A, GameScore(wins, lost), shift + "A") for lost, shift in enumerate(("", "Shift+"))],
        draw,
        [Pick(Outcome.B, GameScore(lost, wins), shift + "B") for lost, shift in enumerate(("", "Shift+"))],
    )
