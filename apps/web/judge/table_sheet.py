"""A table's sheet, which opens over the table grid.

The grid also carries a blank one, which the tablet fills in from a tile when the server is out of reach.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.utils.translation import gettext

from apps.events.models import Event
from apps.pairings.models import Round
from apps.pairings.selectors.rounds import latest_published
from apps.pairings.selectors.tables import TableView
from apps.penalties.models import Call, Penalty
from apps.penalties.selectors.records import last_penalty_of, records_of, repeat_levels
from apps.penalties.selectors.table_grid import GridTable, calls_at, extensions_at
from apps.penalties.selectors.time import overtime_plan
from apps.rules.match_formats import GameScore
from apps.rules.match_result import games_played, scores_in_play
from apps.rules.overtime import Plan, State, states_of
from apps.rules.penalties import INFRACTIONS, LATE, LEVEL_NAMES, SPECTATOR_LEVELS, Level, level_for_lateness
from apps.web.judge.overtime_panel import panel_of
from apps.web.organizer.console.result_buttons import mark_of, result_buttons_for
from apps.web.tags import milliseconds

_MOST_MINUTES_LATE = 12  # lateness beyond this is all one level


class SheetPlayer(NamedTuple):
    id: int | str
    label: str
    repeats: str  # JSON: the least level to suggest, by infraction
    record: Sequence[Penalty] = ()
    is_away: bool = False
    is_watched: bool = False
    games_lost: int = 0


def tile_values(table: GridTable, repeats: Mapping[int, Mapping[str, int]]) -> dict[str, Any]:
    view = table.view
    values = {
        "match": view.id,
        "table": view.table,
        "version": view.version,
        "open_match": view.id if view.is_open else 0,
        "result": "" if view.is_open else view.result_text,
        "call": table.call.pk if table.call and table.call.state in Call.UNANSWERED else "",
        "overtime": table.overtime,
        "cap": milliseconds(table.cap_at) if table.cap_at else "",
    }
    for seat, side in zip("ab", view.sides, strict=True):
        player = side.own.player
        values |= {
            seat: player.label,
            f"{seat}_id": player.id,
            f"{seat}_repeats": json.dumps(repeats.get(player.id, {})),
        }
    return values | dict.fromkeys(_ruled_out(view), "")


def _ruled_out(view: TableView) -> list[str]:
    """The marks of the blank sheet's buttons that this table's penalties leave no room for."""
    if not view.losses:
        return []
    rules, awarded = view.rules, view.awarded
    picks = [
        pick.mark for pick in result_buttons_for(rules, view.profile).every if not view.can_take(*pick[:2])
    ]
    plan = Plan(rules, has_extra_turns=True, has_extra_game=False, is_capped=False)
    usual, left = (states_of(one)[State()].keys() for one in (plan, plan._replace(awarded=awarded)))
    return [*picks, *map(mark_of, sorted(usual - left))]


def sheet_of(event: Event, round_: Round, table: GridTable) -> dict[str, Any]:
    view, values = table.view, tile_values(table, repeat_levels(event))
    records = records_of(event, view.entry_ids)
    players = [
        _player(values, seat)._replace(
            record=records[pk],
            is_away=pk in table.away,
            is_watched=pk in table.watched,
            games_lost=table.games_lost.count(pk),
        )
        for seat, pk in zip("ab", view.entry_ids, strict=True)
    ]
    return _context(event, round_, values, players, view.awarded) | {
        "grid_table": table,
        "table": view,
        "is_open": view.is_open,
        "calls": calls_at(event, view.id),
        "extensions": extensions_at(view.id),
    }


def blank_sheet(event: Event, round_: Round) -> dict[str, Any]:
    names = ("match", "table", "version", "open_match", "result", "call", "overtime", "cap")
    values = {
        name: f"@{name}@"
        for name in (*names, *(seat + part for seat in "ab" for part in ("", "_id", "_repeats")))
    }
    return _context(event, round_, values, [_player(values, seat) for seat in "ab"], GameScore(0, 0)) | {
        "is_open": True,
        "is_blank": True,
    }


def penalty_form_of(event: Event) -> dict[str, Any]:
    latest = latest_published(event)
    return {
        "round_seen": latest.number if latest and latest.is_running else "",
        "infractions": [
            (found, gettext(found.name), gettext(LEVEL_NAMES[found.level])) for found in INFRACTIONS.values()
        ],
        "levels": [(level, gettext(LEVEL_NAMES[level]), level in SPECTATOR_LEVELS) for level in Level],
        "late": LATE.key,
        "levels_by_minute": json.dumps(
            [level_for_lateness(minutes) for minutes in range(_MOST_MINUTES_LATE)]
        ),
        "timings": Penalty.Timing.choices,
        "last_penalty": last_penalty_of(event),
    }


def scores_before_a_loss(round_: Round, awarded: GameScore) -> list[GameScore]:
    """What can have been won in play, where that is a question."""
    scores = [games_played(score, awarded) for score in scores_in_play(round_.match_rules, awarded)]
    return scores if len(scores) > 1 else []


def _player(values: Mapping[str, Any], seat: str) -> SheetPlayer:
    return SheetPlayer(values[f"{seat}_id"], values[seat], values[f"{seat}_repeats"])


def _context(
    event: Event, round_: Round, values: dict[str, Any], players: list[SheetPlayer], awarded: GameScore
) -> dict[str, Any]:
    plan = overtime_plan(event, round_)._replace(awarded=awarded)
    return penalty_form_of(event) | {
        "sheet": values,
        "round": round_,
        "round_seen": round_.number,
        "players": players,
        "picks": result_buttons_for(round_.match_rules, event.profile),
        "scores": scores_before_a_loss(round_, awarded),
        "is_timed": not round_.stage.rules.is_continuous,
        "plan": plan,
        "panel": panel_of(plan, values["a"], values["b"]),
    }
