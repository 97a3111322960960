"""What each public page shows. Nothing here reads a draft."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import QueryDict
from django.utils.translation import gettext

from apps.events.models import Event, Regulation
from apps.events.refusals import Missing
from apps.pairings.selectors.rounds import rounds_of, stage_of
from apps.pairings.selectors.tables import record_of, tables_of
from apps.pairings.setup import settings_of
from apps.pairings.standings import standings_of
from apps.players.names import search_key
from apps.players.selectors import Player, players_of
from apps.web.writes import whole_number
from apps.workflows.setting_text import SECTIONS, setting_label, setting_value

_ROWS_A_PAGE = 600
_SHOWN_IN_THE_HEADING = {"name", "date", "start_time", "is_public", "open_ended"}

T = TypeVar("T")


class Query(NamedTuple):
    search: str = ""
    round: int | None = None
    by_name: bool = False
    page: int = 1
    player: int | None = None

    @classmethod
    def parse(cls, given: QueryDict, player: int | None = None) -> "Query":
        page = whole_number(given.get("page")) or 1
        return cls(
            given.get("q", "").strip(),
            whole_number(given.get("round")),
            given.get("by") == "name",
            page,
            player,
        )

    def _link(self, **changes: object) -> str:
        values = {"q": self.search, "round": self.round, "by": "name" if self.by_name else ""} | changes
        return urlencode({name: value for name, value in values.items() if value})

    def by_table_link(self) -> str:
        return self._link(by="")

    def by_name_link(self) -> str:
        return self._link(by="name")

    def round_link(self) -> str:
        return self._link(round=None)

    def pager_link(self) -> str:
        return f"{link}&" if (link := self._link()) else ""

    def finds(self) -> Callable[[Player], bool]:
        wanted = search_key(self.search)
        return (lambda player: wanted in player.search_text) if wanted else (lambda player: True)

    def page_of(self, rows: Sequence[T]) -> "Page[T]":
        return Paginator(rows, _ROWS_A_PAGE).get_page(self.page)


class Content(NamedTuple):
    name: str
    build: Callable[[Event, Query], dict[str, Any]]


def _pairings(event: Event, query: Query) -> dict[str, Any]:
    rounds = rounds_of(event, with_draft=False)
    if not rounds:
        return {}
    round_ = next((found for found in rounds if found.number == query.round), rounds[-1])
    tables, finds = tables_of(event, round_), query.finds()
    rows: list[Any]
    if query.by_name:
        rows = [side for table in tables for side in table.sides if finds(side.own.player)]
        rows.sort(key=lambda side: side.own.player.sort_key)
    else:
        number = whole_number(query.search) or -1
        rows = [t for t in tables if t.table == number or any(finds(side.own.player) for side in t.sides)]
    return {"rounds": rounds, "round": round_, "page": query.page_of(rows)}


def _standings(event: Event, query: Query) -> dict[str, Any]:
    rounds, finds = rounds_of(event, with_draft=False), query.finds()
    rows = [row for row in standings_of(event, stage_of(event)) if finds(row.player)]
    return {"round": rounds[-1] if rounds else None, "page": query.page_of(rows)}


def _about(event: Event, query: Query) -> dict[str, Any]:
    stage = stage_of(event)
    values = settings_of(event, stage)
    values["planned_rounds"] = (
        gettext("No set number of rounds")
        if stage.open_ended
        else stage.planned_rounds or gettext("As recommended for the number of players")
    )
    hidden = set(_SHOWN_IN_THE_HEADING)
    if event.regulation.overtime == Regulation.Overtime.NONE:
        hidden |= {"overtime_from_round", "overtime_capped"}
    sections = {
        gettext(title): [
            (setting_label(name), setting_value(name, values[name]))
            for name in names
            if name not in hidden and values[name] not in ("", None)
        ]
        for title, names in SECTIONS.items()
    }
    sections[gettext("Event")][:0] = [
        (gettext("Game"), gettext(event.profile.name)),
        (gettext("Kind of event"), event.regulation.get_kind_display()),
        (gettext("Format"), stage.get_format_display()),
        (gettext("Organizer"), event.organization.name),
    ]
    players = sorted(players_of(event).values(), key=lambda player: player.sort_key)
    return {
        "sections": [section for section in sections.items() if section[1]],
        "page": query.page_of(players),
    }


def _player(event: Event, query: Query) -> dict[str, Any]:
    row = next((row for row in standings_of(event, stage_of(event)) if row.player.id == query.player), None)
    if row is None:
        raise Missing(gettext("There is no such player in this event."))
    record, rounds = record_of(event, row.player.id), rounds_of(event, with_draft=False)
    running = rounds[-1].number if rounds and rounds[-1].is_running else None
    return {
        "row": row,
        "record": record,
        "now": next((s for s in record if s.match.round_number == running), None),
    }


PAIRINGS = Content("pairings", _pairings)
STANDINGS = Content("standings", _standings)
ABOUT = Content("about", _about)
PLAYER = Content("player", _player)
