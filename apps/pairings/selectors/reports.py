"""Players' reports that have not become results."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet

from apps.pairings.models import Match, Report, Round, Seat
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome

_OTHER_WAY = {Outcome.A: Outcome.B, Outcome.B: Outcome.A}
OWN_OUTCOMES = {Outcome.A: "win", Outcome.B: "loss", Outcome.DRAW: "draw"}


class Claim(NamedTuple):
    outcome: Outcome
    score: GameScore | None

    def seen_from(self, position: int) -> "Claim":
        """With that seat as `a`. Doing it twice gives the claim back."""
        if position == Seat.A:
            return self
        return Claim(_OTHER_WAY.get(self.outcome, self.outcome), self.score and self.score.mirrored)

    def agrees_with(self, other: "Claim") -> bool:
        return self.outcome == other.outcome and (
            None in (self.score, other.score) or self.score == other.score
        )


class Said(NamedTuple):
    """A result from one player's side."""

    outcome: str
    score: GameScore | None = None

    @classmethod
    def of(cls, claim: Claim, position: int) -> "Said":
        own = claim.seen_from(position)
        return cls(OWN_OUTCOMES[own.outcome], own.score)

    @property
    def value(self) -> str:
        return "-".join(map(str, (self.outcome, *(self.score or ()))))

    @classmethod
    def choices(cls, wins: int) -> list["Said"]:
        """In a match of so many wins."""
        if wins == 1:
            return [cls("win"), cls("loss"), cls("draw")]
        return [
            *(cls("win", GameScore(wins, lost)) for lost in range(wins)),
            *(cls("loss", GameScore(won, wins)) for won in range(wins)),
            cls("draw"),
        ]

    @classmethod
    def parse(cls, value: str) -> "Said":
        outcome, *games = value.split("-")
        if len(games) == len(GameScore._fields) and all(
            count in "0123" and len(count) == 1 for count in games
        ):
            return cls(outcome, GameScore._make(map(int, games)))
        return cls(value)


class OpenReports(NamedTuple):
    undisputed: dict[int, Claim]  # by match
    disputed_tables: list[int]


def claims_on(matches: QuerySet[Match]) -> dict[int, dict[int, Claim]]:
    """By match, then by the reporter's seat. Two claims on a match disagree, or they would be its result."""
    claims: dict[int, dict[int, Claim]] = defaultdict(dict)
    rows = Report.objects.filter(match__in=matches, voided_at=None).order_by("position")
    for match_id, position, outcome, score in rows.values_list("match_id", "position", "outcome", "score"):
        claims[match_id][position] = Claim(Outcome(outcome), score and GameScore(*score))
    return dict(claims)


def open_reports(round_: Round) -> OpenReports:
    matches = round_.matches.filter(voided_at=None, ended_at=None)
    claims = claims_on(matches)
    disputed = matches.filter(pk__in=[pk for pk, found in claims.items() if len(found) > 1]).order_by("table")
    return OpenReports(
        {pk: next(iter(found.values())) for pk, found in claims.items() if len(found) == 1},
        [table for table in disputed.values_list("table", flat=True) if table],
    )
