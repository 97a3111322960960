"""Reads what was played out of release 0.1.0's forfeits. The migration and the event file's upgrade share it.

Like a migration, it is never edited once released. Rows are plain dicts, by column.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

Row = Mapping[str, Any]


def convert(
    forfeits: Iterable[Row], seats: Iterable[Row], results: Iterable[Row], games: Iterable[Row]
) -> tuple[dict[int, dict[str, Any]], dict[int, list[int]]]:
    """By match, the result that a penalty set aside. By forfeit, its score without the games awarded before."""
    position = {(seat["match"], seat["entry"]): seat["position"] for seat in seats}
    outcome_of, overruled, games_of = {}, set(), defaultdict(list)
    for result in results:
        outcome_of[result["id"]] = result["outcome"]
        if result["is_forfeit"] and not result["voided_at"]:
            overruled.add(result["match"])
    for game in games:
        games_of[game["result"]].append(game)
    by_match = defaultdict(list)
    for forfeit in forfeits:
        if forfeit["match"]:
            by_match[forfeit["match"]].append(forfeit)

    played, scores = {}, {}
    for match, own in by_match.items():
        for forfeit in sorted(own, key=lambda row: row["id"]):
            losers: dict[int, set[Any]] = defaultdict(set)
            for other in own:
                if other["step"] < forfeit["step"] and not other["is_match"] and not other["voided_at"]:
                    losers[other["step"]].add(position.get((match, other["entry"])))
            awarded = [list(losers.values()).count(lost) for lost in ({1}, {0}, {0, 1})]
            if forfeit["score"]:
                pairs = zip([*forfeit["score"], 0], awarded, strict=False)
                scores[forfeit["id"]] = [max(count - given, 0) for count, given in pairs]
            if forfeit["replaced"] and match in overruled:
                entered = _entered(games_of[forfeit["replaced"]])
                played[match] = {"outcome": outcome_of[forfeit["replaced"]], "awarded": awarded, **entered}
    return played, scores


def _entered(games: list[Row]) -> dict[str, Any]:
    """Games have numbers where more than the score is known."""
    told = sorted((game for game in games if game["number"]), key=lambda game: game["number"])
    score = [[game["winner"] for game in games].count(winner) for winner in (0, 1, None)]
    return {
        "score": score if games and len(told) != 1 else None,
        "games": [[game["winner"], game["way"], game["first_side"]] for game in told],
    }
