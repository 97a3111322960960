"""How games make a match (§3.3, §5.6)."""

from dataclasses import dataclass
from typing import NamedTuple

from apps.rules.errors import RulesError, gettext_noop
from apps.rules.results import Outcome


class GameScore(NamedTuple):
    a: int
    b: int
    drawn: int = 0

    @property
    def mirrored(self) -> "GameScore":
        return GameScore(self.b, self.a, self.drawn)


@dataclass(frozen=True)
class MatchFormat:
    key: str
    wins_needed: int
    most_games: int
    recommended_minutes: int  # §3.4
    steps: tuple[str, ...] = ()  # what players do that the plain game does not tell them

    def outcome_of(self, score: GameScore) -> Outcome:
        """Only reaching the wins needed takes the match: 1–0 in a best of three is a draw (§5.6)."""
        if min(score) < 0 or sum(score) > self.most_games or max(score.a, score.b) > self.wins_needed:
            raise RulesError(
                gettext_noop(
                    "%(a)s–%(b)s with %(drawn)s drawn cannot happen. "
                    "Games in a match: at most %(most)s. Wins that end it: %(needed)s."
                ),
                **score._asdict(),
                most=self.most_games,
                needed=self.wins_needed,
            )
        if score.a == self.wins_needed:
            return Outcome.A
        return Outcome.B if score.b == self.wins_needed else Outcome.DRAW

    def settle(self, outcome: Outcome | None, score: GameScore | None) -> Outcome:
        """The outcome of a played match from what was reported: an outcome, a score or both."""
        from_games = None if score is None else self.outcome_of(score)
        settled = outcome or from_games
        if settled is None:
            raise RulesError(gettext_noop("Give a result or a game score."))
        if settled is Outcome.BYE:
            raise RulesError(gettext_noop("A table of two cannot end in a bye. Drop the absent player."))
        if from_games not in (None, settled):
            raise RulesError(gettext_noop("The game score does not give that result."))
        return settled


ONE_GAME = MatchFormat("one_game", wins_needed=1, most_games=1, recommended_minutes=25)
BEST_OF_THREE = MatchFormat("best_of_three", wins_needed=2, most_games=3, recommended_minutes=60)
ONE_GAME_ADJUSTED = MatchFormat(
    "one_game_adjusted",
    wins_needed=1,
    most_games=1,
    recommended_minutes=25,
    steps=(  # §3.3.2, appendix シングル戦におけるデッキ調整
        gettext_noop("Draw a lot. Its winner chooses to go first or second."),
        gettext_noop("Shuffle your main deck. At a tournament, your opponent cuts it."),
        gettext_noop("Show each other the top 7 cards of your main decks."),
        gettext_noop(
            "Swap any cards of your main or territory deck with your reserve deck, in about 3 minutes. "
            "Then check together that no deck has changed its size."
        ),
        gettext_noop("Shuffle your main and territory decks. At a tournament, your opponent cuts both."),
        gettext_noop(
            "Draw 7 cards and put 2 of them under your main deck. Whoever goes first does so first."
        ),
        gettext_noop("Play one game. Afterwards, put every swapped card back."),
    ),
)
MATCH_FORMATS = {found.key: found for found in (ONE_GAME, ONE_GAME_ADJUSTED, BEST_OF_THREE)}
