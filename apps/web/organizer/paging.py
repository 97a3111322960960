"""Splits long lists of tables and players into pages, with search."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from django.http import QueryDict

from apps.events.models import Event
from apps.pairings.models import Match, Round
from apps.pairings.selectors.table_pages import matches_seating, open_match_ids, places_of, tables_among
from apps.pairings.selectors.tables import TableView, tables_of
from apps.players.names import search_key
from apps.players.selectors import Player
from apps.web.writes import whole_number

ALL_TABLES_UP_TO = 128
ALL_PLAYERS_UP_TO = 2 * ALL_TABLES_UP_TO + 1  # with a bye
ROWS = 50
_ROWS_IN_SIGHT = 8  # below these, a row takes scrolling to find
_MOST_SHOWN = 2 * ROWS  # a page, and the tables that were fetched by number

T = TypeVar("T")


class PageQuery(NamedTuple):
    search: str = ""
    only_open: bool = False
    table: int | None = None
    # A place in the whole list: a page number would skip open tables as earlier ones finish.
    start: int = 0

    @classmethod
    def parse(cls, given: QueryDict) -> "PageQuery":
        table, start = whole_number(given.get("table")), whole_number(given.get("start"))
        return cls(given.get("q", "").strip(), "open" in given, table, start or 0)

    def link(self, start: int) -> str:
        values = {"q": self.search, "open": int(self.only_open), "start": start}
        return "?" + urlencode({name: value for name, value in values.items() if value})


class ListPage(NamedTuple):
    wanted: PageQuery
    first: int  # counted from 1, among the rows that were found
    last: int
    found: int
    previous: str
    next: str


def page_of(rows: Sequence[T], wanted: PageQuery, is_found: Callable[[T], bool]) -> tuple[list[T], ListPage]:
    found = [place for place, row in enumerate(rows) if is_found(row)]
    first = sum(place < wanted.start for place in found)
    if first == len(found):
        first = max(0, first - ROWS)
    last = min(first + ROWS, len(found))
    previous = wanted.link(found[max(0, first - ROWS)]) if first else ""
    following = wanted.link(found[last]) if last < len(found) else ""
    paging = ListPage(wanted, first + 1, last, len(found), previous, following)
    return [rows[place] for place in found[first:last]], paging


def tables_to_show(event: Event, round_: Round, wanted: PageQuery) -> dict[str, Any]:
    places = places_of(round_)
    count = sum(place.table is not None for place in places)
    if count <= ALL_TABLES_UP_TO:
        return {"tables": tables_of(event, round_), "table_count": count}
    found = {place.match for place in places}
    if wanted.table:
        found = {place.match for place in places if place.table == wanted.table}
    elif wanted.search:
        number = whole_number(wanted.search) or -1
        found = matches_seating(event, round_, wanted.search)
        found |= {place.match for place in places if place.table == number}
    if wanted.only_open and round_.is_running and not wanted.table:
        found &= open_match_ids(round_)
    shown, paging = page_of(places, wanted, lambda place: place.match in found)
    tables = tables_among(event, round_, [place.match for place in shown])
    return {"tables": tables, "table_count": count, "paging": paging}


def way_back_to(match: Match, came_from: PageQuery) -> str:
    """The query and fragment that show a match's row again, among the rows that were last asked for."""
    places = places_of(match.round)
    row = next((row for row, place in enumerate(places) if place.match == match.pk), 0)
    fragment = f"#match-{match.pk}" if row >= _ROWS_IN_SIGHT else ""
    if sum(place.table is not None for place in places) <= ALL_TABLES_UP_TO:
        return fragment
    is_narrowed = came_from.search or came_from.only_open
    return came_from.link(came_from.start if is_narrowed else row - row % ROWS).rstrip("?") + fragment


def tables_to_arrange(tables: list[TableView], wanted: PageQuery) -> dict[str, Any]:
    """Commas part several names or numbers, so that two distant tables can be on one page."""
    if sum(table.table is not None for table in tables) <= ALL_TABLES_UP_TO:
        return {"tables": tables}
    keys = [key for key in search_key(wanted.search).replace("、", ",").split(",")[:ROWS] if key]

    def is_found(table: TableView) -> bool:
        names = " ".join(side.own.player.search_text for side in table.sides)
        return any(key == str(table.table) or key in names for key in keys)

    shown, paging = page_of(tables, wanted, lambda table: not keys or is_found(table))
    return {"tables": shown, "paging": paging}


def players_to_show(players: list[Player], wanted: PageQuery) -> dict[str, Any]:
    if len(players) <= ALL_PLAYERS_UP_TO:
        return {"players": players, "player_count": len(players)}
    key = search_key(wanted.search)
    shown, paging = page_of(players, wanted, lambda player: not key or key in player.search_text)
    return {"players": shown, "player_count": len(players), "paging": paging}


def shown_in(given: QueryDict) -> dict[int, int] | None:
    """The revision of each match on a screen that has only one page of the round."""
    if "shown" not in given:
        return None
    pairs = (part.partition(".") for part in given.get("shown", "").split("_")[:_MOST_SHOWN])
    return {pk: whole_number(revision) or 0 for match, _, revision in pairs if (pk := whole_number(match))}
