"""Parses the query string of a public page."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from apps.players.names import search_key
from apps.players.selectors import Player
from apps.web.writes import whole_number

_ROWS_A_PAGE = 600
_MOST_SCREENS = 99

T = TypeVar("T")


class Query(NamedTuple):
    search: str = ""
    round: int | None = None
    by_name: bool = False
    page: int = 1
    player: int | None = None
    stage: int | None = None
    show: str = ""  # on the venue screen
    screen: int = 1
    screens: int = 1  # that share a long list

    @classmethod
    def parse(cls, given: QueryDict, player: int | None = None) -> "Query":
        screens = min(whole_number(given.get("screens")) or 1, _MOST_SCREENS)
        return cls(
            search=given.get("q", "").strip(),
            round=whole_number(given.get("round")),
            by_name=given.get("by") == "name",
            page=whole_number(given.get("page")) or 1,
            player=player or whole_number(given.get("player")),
            stage=whole_number(given.get("stage")),
            show=given.get("show", "")[:16],
            screen=min(whole_number(given.get("screen")) or 1, screens),
            screens=screens,
        )

    def finds(self) -> Callable[[Player], bool]:
        wanted = search_key(self.search)
        return (lambda player: wanted in player.search_text) if wanted else (lambda player: True)

    def page_of(self, rows: Sequence[T]) -> "Page[T]":
        return Paginator(rows, _ROWS_A_PAGE).get_page(self.page)

    def share_of(self, rows: Sequence[T]) -> Sequence[T]:
        """This screen's run of the rows. With fewer rows than screens, each has them all."""
        if len(rows) < self.screens:
            return rows
        return rows[len(rows) * (self.screen - 1) // self.screens : len(rows) * self.screen // self.screens]

    def by_table_link(self) -> str:
        return self._link(by="")

    def by_name_link(self) -> str:
        return self._link(by="name")

    def round_link(self) -> str:
        return self._link(round=None)

    def pager_link(self) -> str:
        return f"{link}&" if (link := self._link()) else ""

    def _link(self, **changes: object) -> str:
        values = {
            "q": self.search,
            "round": self.round,
            "by": "name" if self.by_name else "",
            "stage": self.stage,
        }
        return urlencode({name: value for name, value in (values | changes).items() if value})
