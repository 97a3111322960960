"""Keeps the grid small in a large hall, whatever zones the organizer has named."""

from collections.abc import Sequence

from apps.penalties.selectors.table_grid import ZoneView
from apps.rules.table_plan import parse_tables

MOST_TILES = 256  # a larger hall is shown zone by zone
_TILES_A_PART = 128


def in_parts(zones: Sequence[ZoneView], tables: Sequence[int]) -> list[ZoneView]:
    in_use, parts = set(tables), []
    for zone in zones:
        own = in_use.intersection(parse_tables(zone.tables))
        parts += [zone] if len(own) <= MOST_TILES else _split(zone.name, sorted(own))
    return parts


def with_open_counts(zones: Sequence[ZoneView], open_tables: Sequence[int]) -> list[tuple[str, int]]:
    still_open = set(open_tables)
    return [(zone.name, len(still_open.intersection(parse_tables(zone.tables)))) for zone in zones]


def _split(name: str, tables: list[int]) -> list[ZoneView]:
    parts = (tables[start : start + _TILES_A_PART] for start in range(0, len(tables), _TILES_A_PART))
    return [ZoneView(f"{name} {part[0]}–{part[-1]}", ",".join(map(str, part))) for part in parts]
