"""Results in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext

from apps.pairings.models import Match
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome


def describe_score(score: GameScore) -> str:
    return f"{score.a}–{score.b}" + (f"–{score.drawn}" if score.drawn else "")


def describe_result(result: Mapping[str, Any] | None, names: Sequence[str]) -> str:
    """`result` is as the log keeps it: kind, outcome and score."""
    if not result:
        return gettext("no result")
    outcome, score = result["outcome"], GameScore(*result["score"]) if result["score"] else None
    if outcome == Outcome.B:
        names, score = names[::-1], score and GameScore(score.b, score.a, score.drawn)
    if result["kind"] == Match.Kind.WALKOVER:
        return gettext("%(name)s wins by walkover") % {"name": names[0]}
    if outcome in (Outcome.A, Outcome.B):
        text = gettext("%(name)s wins") % {"name": names[0]}
    else:
        text = gettext("a draw") if outcome == Outcome.DRAW else gettext("both lose")
    return f"{text} ({describe_score(score)})" if score else text
