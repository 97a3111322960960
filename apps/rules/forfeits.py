"""What games and matches lost without play make of a match (§10.1.3, §10.1.4)."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from apps.rules.match_formats import GameScore, MatchFormat
from apps.rules.results import Outcome

_A, _B = 0, 1


class Loss(NamedTuple):
    seats: Collection[int]  # both, where the two lose at once
    is_match: bool
    score: GameScore | None = None  # of the games before it, where the judge gave that


class Forfeited(NamedTuple):
    outcome: Outcome | None  # None while play goes on
    score: GameScore | None
    games_lost: tuple[int, int]  # by each seat alone, so the other's wins cannot be fewer

    def allows(self, score: GameScore | None) -> bool:
        return (
            not score or not any(score) or (score.b >= self.games_lost[_A] and score.a >= self.games_lost[_B])
        )


def after_losses(rules: MatchFormat, losses: Iterable[Loss]) -> Forfeited:
    """A game that both lose has no winner, and counts against each."""
    score, alone, shared, lost_match = GameScore(0, 0), [0, 0], 0, set[int]()
    for loss in losses:
        if loss.is_match:
            lost_match.update(loss.seats)
        elif not is_over(rules, score):
            a, b, drawn = loss.score or score
            if len(loss.seats) > 1:
                score, shared = GameScore(a, b, drawn + 1), shared + 1
            else:
                score = GameScore(a + (_B in loss.seats), b + (_A in loss.seats), drawn)
                alone[_B in loss.seats] += 1
    games_lost = alone[_A], alone[_B]
    if lost_match:
        outcome = Outcome.DOUBLE_LOSS if len(lost_match) > 1 else Outcome.B if _A in lost_match else Outcome.A
        return Forfeited(outcome, None, games_lost)
    if not is_over(rules, score):
        return Forfeited(None, score, games_lost)
    if shared and min(score.a, score.b) + shared >= rules.wins_needed:
        return Forfeited(Outcome.DOUBLE_LOSS, None, games_lost)
    return Forfeited(rules.outcome_of(score), score if rules.most_games > 1 else None, games_lost)


def is_over(rules: MatchFormat, score: GameScore) -> bool:
    return max(score.a, score.b) >= rules.wins_needed or sum(score) >= rules.most_games


def scores_in_play(rules: MatchFormat) -> list[GameScore]:
    """The games won so far, in a match that is not over."""
    wins = range(rules.wins_needed)
    return [score for b in wins for a in wins if not is_over(rules, score := GameScore(a, b))]
