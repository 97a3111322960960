"""Forms for an event's settings. Their fields come from the models, which also hold the limits."""

import datetime
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from apps.events.models.event import time_zones
from apps.pairings.setup import RUNNABLE_GAMES, SETTING_FIELDS
from apps.rules.profiles import DEFAULT_PROFILE
from apps.workflows.setting_text import SECTIONS, setting_value

_HELP = {
    "minutes": _(
        "Recommended: 25 for one game, 60 for a best of three. A change applies from the next round."
    ),
    "planned_rounds": _("Leave it empty for the recommended number."),
    "win_rate_floor": _("Such as 0.33 or 1/3."),
    "capacity": _("Leave it empty for no limit."),
}


def setting_field(name: str) -> forms.Field:
    if name == "time_zone":
        zones = [(zone, zone.replace("_", " ")) for zone in sorted(time_zones())]
        return forms.ChoiceField(label=SETTING_FIELDS[name].verbose_name, choices=zones)
    field: forms.Field = SETTING_FIELDS[name].formfield(help_text=_HELP.get(name, ""))
    if isinstance(field, forms.DateField):
        field.widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    elif isinstance(field, forms.TimeField):
        field.widget = forms.TimeInput({"type": "time"}, format="%H:%M")
    elif isinstance(field, forms.ChoiceField):
        field.choices = SETTING_FIELDS[name].choices
    elif isinstance(field.widget, forms.Textarea):
        field.widget.attrs["rows"] = 3
    return field


def _address_field() -> forms.CharField:
    return forms.CharField(
        label=_("Address"),
        required=False,
        help_text=_("The public page is /e/ADDRESS/. Leave it empty to get one."),
    )


def _today() -> datetime.date:
    return timezone.localdate(timezone=ZoneInfo(settings.LOCAL_TIME_ZONE))


class NewEventForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None) -> None:
        initial = {"date": _today(), "time_zone": settings.LOCAL_TIME_ZONE, "game": DEFAULT_PROFILE.key}
        super().__init__(data, initial=initial)
        self.fields = {name: setting_field(name) for name in ("name", "date", "match_format", "time_zone")}
        self.fields["game"] = forms.ChoiceField(
            label=_("Game"), choices=[(key, gettext(profile.name)) for key, profile in RUNNABLE_GAMES.items()]
        )
        self.fields["slug"] = _address_field()
        self.fields["name"].widget.attrs["autofocus"] = True
        for name in ("match_format", "time_zone", "game"):
            self.fields[name].required = False
        if not self.is_bound:  # the browser knows the organizer's zone better than the server does
            self.fields["time_zone"].widget.attrs["data-local-zone"] = True
            self.fields["date"].widget.attrs["data-local-date"] = True


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Results file"),
        allow_empty_file=True,
        widget=forms.FileInput({"accept": ".json,application/json"}),
    )
    slug = _address_field()


class Section(NamedTuple):
    title: StrOrPromise
    fields: list[forms.BoundField]


class SettingsForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        self.fields = {name: setting_field(name) for names in SECTIONS.values() for name in names}

    def sections(self) -> Iterator[Section]:
        for title, names in SECTIONS.items():
            yield Section(gettext(title), [self[name] for name in names])

    def show_saved_values(self, saved: Mapping[str, Any]) -> None:
        for name in self.changed_data:
            self.add_error(
                name, gettext("Saved now: %(value)s") % {"value": setting_value(name, saved[name])}
            )
