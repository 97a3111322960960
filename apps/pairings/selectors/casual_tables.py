"""Casual tables, ready to show: who is playing, who is waiting and who has just finished."""

from typing import NamedTuple

from apps.events.models import Event
from apps.pairings.models import Match, Round
from apps.pairings.selectors.history import plays_of
from apps.pairings.selectors.tables import TableView, views_of
from apps.players.selectors import Player, players_of

_RECENT_MATCHES = 10


class TableHolder(NamedTuple):
    table: int
    player: Player


class CasualTablesView(NamedTuple):
    playing: list[TableView]
    holders: list[TableHolder]
    waiting: list[Player]
    away: list[Player]
    recent: list[TableView]
    has_queue: bool


def casual_tables_of(event: Event, round_: Round) -> CasualTablesView:
    format_ = round_.stage.rules
    (play,) = plays_of(event, round_.stage)
    casual = format_.casual_tables(play)
    assert casual is not None, "only for a format whose tables run by themselves"
    matches = round_.matches.filter(voided_at=None)
    recent = list(
        matches.exclude(ended_at=None)
        .order_by("-ended_at", "-id")
        .values_list("id", flat=True)[:_RECENT_MATCHES]
    )
    players = players_of(event, with_removed=True)
    return CasualTablesView(
        playing=views_of(event, matches.filter(ended_at=None)),
        holders=[TableHolder(table, players[int(player)]) for table, player in casual.holders.items()],
        waiting=[players[int(player)] for player in casual.waiting],
        away=[players[int(player)] for player in play.left],
        recent=sorted(
            views_of(event, Match.objects.filter(pk__in=recent)), key=lambda view: recent.index(view.id)
        ),
        has_queue=format_.has_queue,
    )
