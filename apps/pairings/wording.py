"""Results, knockout matches and plans in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext, ngettext

from apps.pairings.models import Match
from apps.rules.match_formats import GameScore
from apps.rules.plans import Estimate
from apps.rules.play import Section, Slot
from apps.rules.results import Outcome


def describe_score(score: GameScore) -> str:
    return f"{score.a}–{score.b}" + (f"–{score.drawn}" if score.drawn else "")


def describe_result(result: Mapping[str, Any] | None, names: Sequence[str]) -> str:
    """`result` is as the log keeps it: kind, outcome, score and who advances."""
    if not result:
        return gettext("no result")
    outcome, score = result["outcome"], GameScore(*result["score"]) if result["score"] else None
    if outcome == Outcome.B:
        names, score = names[::-1], score and score.mirrored
    if result["kind"] == Match.Kind.WALKOVER:
        return gettext("%(name)s wins by walkover") % {"name": names[0]}
    if outcome in (Outcome.A, Outcome.B):
        text = gettext("%(name)s wins") % {"name": names[0]}
    elif result.get("advances") is not None:
        text = gettext("a draw, and %(name)s goes on by the decider") % {"name": names[result["advances"]]}
    else:
        text = gettext("a draw") if outcome == Outcome.DRAW else gettext("both lose")
    return f"{text} ({describe_score(score)})" if score else text


def describe_slot(slot: Slot) -> str:
    match slot.section:
        case Section.MAIN if slot.level == 2:
            return gettext("Final")
        case Section.MAIN if slot.level <= 4:
            return gettext("Semifinals")
        case Section.MAIN if slot.level <= 8:
            return gettext("Quarterfinals")
        case Section.MAIN:
            return gettext("Round of %(players)s") % {"players": slot.level}
        case Section.PLACES if slot.level == 2:
            return gettext("Match for place %(first)s") % {"first": slot.first}
        case Section.PLACES:
            return gettext("Places %(first)s–%(last)s") % {
                "first": slot.first,
                "last": slot.first + slot.level - 1,
            }
        case Section.WINNERS:
            return gettext("Winners' round %(level)s") % {"level": slot.level}
        case Section.LOSERS:
            return gettext("Losers' round %(level)s") % {"level": slot.level}
        case Section.FINAL:
            return gettext("Final") if slot.level == 1 else gettext("Second final")


def describe_estimate(estimate: Estimate | None, players: int) -> str:
    if estimate is None:
        return gettext("No set number of rounds: it lasts as long as you like.")
    hours, minutes = divmod(round(estimate.minutes / 5) * 5, 60)
    length = gettext("%(hours)s h %(minutes)s min") if hours else gettext("%(minutes)s minutes")
    template = ngettext(
        "With %(players)s players: %(rounds)s round, about %(length)s.",
        "With %(players)s players: %(rounds)s rounds, about %(length)s.",
        estimate.rounds,
    )
    return template % {
        "players": players,
        "rounds": estimate.rounds,
        "length": length % {"hours": hours, "minutes": minutes},
    }
