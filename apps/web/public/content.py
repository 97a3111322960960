"""What each public page shows. Nothing here reads a draft."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.utils.translation import gettext

from apps.events.models import Event
from apps.events.refusals import Missing
from apps.pairings.event_settings import SettingRows, matters
from apps.pairings.selectors.brackets import public_knockout
from apps.pairings.selectors.floor import floor_of
from apps.pairings.selectors.rounds import rounds_of
from apps.pairings.selectors.stages import members_of, planned_rounds, public_stages
from apps.pairings.selectors.tables import record_of, tables_of
from apps.pairings.standings import standings_of
from apps.players.selectors import players_of
from apps.web.public.bracket import drawn_bracket
from apps.web.public.query import Query
from apps.web.writes import whole_number
from apps.workflows.setting_text import SECTIONS, setting_label, setting_value

_SHOWN_ELSEWHERE = {"name", "date", "start_time", "is_public", "open_ended"}


class Content(NamedTuple):
    name: str
    build: Callable[[Event, Query], dict[str, Any]]


def _pairings(event: Event, query: Query) -> dict[str, Any]:
    rounds = rounds_of(event, with_draft=False)
    if not rounds:
        return {}
    round_ = next((found for found in rounds if found.number == query.round), rounds[-1])
    if round_.stage.rules.is_continuous:
        return {"round": round_, "floor": floor_of(event, round_)}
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
    stages, finds = public_stages(event), query.finds()
    stage = next((found for found in stages if found.number == query.stage), stages[-1])
    rounds = [round_ for round_ in rounds_of(event, with_draft=False) if round_.stage_id == stage.pk]
    return {
        "stage": stage,
        "is_one_of_two": len(stages) > 1,
        "is_final": event.finished_at and stage == stages[-1],
        "shows_points": not stages[0].rules.is_knockout,
        "shows_tiebreakers": stages[0].rules.can_qualify,
        "has_deciding_round": any(not round_.is_regular for round_ in rounds),
        "round": rounds[-1] if rounds else None,
        "page": query.page_of([row for row in standings_of(event, stage) if finds(row.player)]),
    }


def _bracket(event: Event, query: Query) -> dict[str, Any]:
    if (stage := public_knockout(event)) is None:
        return {}
    seeded = set(members_of(stage).values_list("entry_id", flat=True))
    players = sorted(
        (p for p in players_of(event).values() if p.id in seeded), key=lambda player: player.sort_key
    )
    return {"panels": drawn_bracket(event, stage, query.player), "players": players}


def _about(event: Event, query: Query) -> dict[str, Any]:
    rows = SettingRows.of(event)
    values, stage = rows.values(), rows.first
    hidden = _SHOWN_ELSEWHERE | {name for name in values if not matters(name, values)}
    hidden |= set() if stage.uses_seeding else {"seeding", "groups"}
    if stage.rules.recommends_rounds:
        undecided = (
            gettext("No set number of rounds")
            if stage.open_ended
            else gettext("As recommended for the number of players")
        )
        values["planned_rounds"] = planned_rounds(stage, 0) or undecided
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
        (gettext("Level"), gettext("Competitive") if event.regulation.is_competitive else gettext("Casual")),
        (gettext("Organizer"), event.organization.name),
    ]
    stages = [found for found in (stage, rows.cut) if found.format and found.rules.has_matches]
    return {
        "sections": [section for section in sections.items() if section[1]],
        "steps": next((found.match_rules.steps for found in stages if found.match_rules.steps), ()),
        "page": query.page_of(sorted(players_of(event).values(), key=lambda player: player.sort_key)),
    }


def _player(event: Event, query: Query) -> dict[str, Any]:
    row = next((row for row in standings_of(event) if row.player.id == query.player), None)
    if row is None:
        raise Missing(gettext("There is no such player in this event."))
    record, rounds, first = (
        record_of(event, row.player.id),
        rounds_of(event, with_draft=False),
        public_stages(event)[0],
    )
    shown = {"row": row, "record": record, "format": first.rules}
    shown["in_bracket"] = any(side.match.slot for side in record)
    if not rounds or not (running := rounds[-1]).is_running:
        return shown
    current = [
        side for side in record if side.match.round_number == running.number and not side.match.has_ended
    ]
    shown |= {"now": current[-1] if current else None, "steps": running.match_rules.steps}
    if first.rules.is_continuous and (floor := floor_of(event, running)).has_queue:
        shown["kept_table"] = next(
            (table for table, player in floor.holders if player.id == row.player.id), None
        )
        shown["place_in_queue"] = next(
            (i for i, p in enumerate(floor.waiting, start=1) if p.id == row.player.id), None
        )
    return shown


PAIRINGS = Content("pairings", _pairings)
STANDINGS = Content("standings", _standings)
BRACKET = Content("bracket", _bracket)
ABOUT = Content("about", _about)
PLAYER = Content("player", _player)
