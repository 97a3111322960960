"""Each step takes an event file's document to the next version."""

from typing import Any

from apps.pairings.migrations._played import convert


def played_apart_from_penalties(document: dict[str, Any]) -> dict[str, Any]:
    """To version 2: a match keeps what was played, where a forfeit used to name the result it replaced."""
    parts = document["parts"]
    if "forfeits" not in parts:
        return document
    forfeits = _rows(parts["forfeits"])
    named = (_rows(parts[name]) if forfeits else [] for name in ("seats", "results", "games"))
    played, scores = convert(forfeits, *named)
    if played:
        parts["matches"]["columns"].append("played")
        for row in parts["matches"]["rows"]:
            row.append(played.get(row[0]))
    columns = [name for name in parts["forfeits"]["columns"] if name != "replaced"]
    changed = (row | {"score": scores.get(row["id"])} for row in forfeits)
    parts["forfeits"] = {"columns": columns, "rows": [[row[name] for name in columns] for row in changed]}
    return document


def _rows(part: dict[str, Any]) -> list[dict[str, Any]]:
    return [dict(zip(part["columns"], row, strict=True)) for row in part["rows"]]
