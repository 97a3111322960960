"""Writes a results file, with its regulation spelled out so that no default can move it."""

from collections.abc import Callable
from typing import Any

from apps.rules.results import MatchResult
from apps.rules.results_file.model import FORMAT, AsPaired, ResultsFile
from apps.rules.scoring import format_floor


def results_to_json(results: ResultsFile) -> dict[str, Any]:
    scoring = results.scoring
    document: dict[str, Any] = {
        "format": FORMAT,
        "name": results.name,
        "game": results.profile.key,
        "regulation": _given(
            points={"win": scoring.win, "loss": scoring.loss, "draw": scoring.draw, "bye": scoring.bye},
            win_rate_floor=format_floor(scoring.win_rate_floor),
            own_byes="counted" if scoring.own_byes_counted else "excluded",
            rounds=results.planned_rounds,
            sides=results.sides,
        ),
        "players": [
            _given(id=player.id, name=player.name, dropped=player.dropped or None)
            for player in results.players
        ],
        "rounds": [[_match_to_json(result) for result in matches] for matches in results.rounds],
    }
    if any(results.as_paired):
        document["as_paired"] = [paired and as_paired_to_json(paired) for paired in results.as_paired]
    return document


def as_paired_to_json(paired: AsPaired, rename: Callable[[str], str] = str) -> dict[str, Any]:
    field, pairing, engine = paired
    return {
        "seed": pairing.seed,
        "engine": engine,
        "rounds_after": field.rounds_after,
        "field": [
            {"id": rename(p.id), "points": p.points, "byes": p.byes, "met": sorted(map(rename, p.met))}
            for p in field.players
        ],
        "tables": [{"table": t.number, "a": rename(t.a), "b": rename(t.b)} for t in pairing.tables],
        "bye": None if pairing.bye is None else rename(pairing.bye),
    }


def _match_to_json(result: MatchResult) -> dict[str, Any]:
    points = None if result.points is None else list(result.points)
    return _given(a=result.a, b=result.b, result=result.outcome.value, absent=result.absent, points=points)


def _given(**values: object) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
