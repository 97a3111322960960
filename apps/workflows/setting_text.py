"""An event's settings in words, for the notice and the log."""

from typing import Any

from django.utils.translation import gettext, gettext_noop

from apps.pairings.setup import SETTING_FIELDS

SECTIONS = {
    gettext_noop("Event"): ("name", "date", "start_time", "time_zone", "place", "is_public"),
    gettext_noop("Matches and rounds"): (
        *("match_format", "minutes", "planned_rounds", "open_ended"),
        *("overtime", "overtime_from_round", "overtime_capped"),
    ),
    gettext_noop("Points and tiebreakers"): (
        *("win_points", "loss_points", "draw_points", "bye_points"),
        *("win_rate_floor", "own_byes_counted"),
    ),
    gettext_noop("Taking part"): (
        *("capacity", "fee", "admission", "entry_time", "id_required", "deck_list_required"),
        *("late_entry_allowed", "drops_allowed", "spectating_allowed"),
    ),
    gettext_noop("Further notices"): ("card_pool", "schedule", "prizes", "other_rules"),
}


def setting_label(name: str) -> str:
    return str(SETTING_FIELDS[name].verbose_name) if name in SETTING_FIELDS else name


def setting_value(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return gettext("Yes") if value else gettext("No")
    if value in (None, ""):
        return "–"
    choices = dict(SETTING_FIELDS[name].flatchoices) if name in SETTING_FIELDS else {}
    return str(choices.get(value, value))
