"""An event as an iCalendar file."""

from datetime import UTC, timedelta

from django.utils import timezone
from icalendar import Calendar, Component
from icalendar import Event as Appointment

from apps.events.models import Event
from apps.events.signed_links import signature
from apps.pairings.selectors.rounds import count_active
from apps.pairings.settings.fields import SettingRows

_USUAL_MINUTES = 180  # for an event with no set number of rounds
_USUAL_PLAYERS = 16


def calendar_file(event: Event, url: str) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//Torikumi//EN")
    calendar.add("version", "2.0")
    calendar.add_component(_appointment(event, url))
    return bytes(calendar.to_ical())


def _appointment(event: Event, url: str) -> Component:
    if event.start_time:
        players = event.regulation.capacity or max(count_active(event), _USUAL_PLAYERS)
        estimate = SettingRows.of(event).plan(max(players, 2)).estimate(max(players, 2))
        start = event.starts_at.astimezone(UTC)
        times = {
            "dtstart": start,
            "dtend": start + timedelta(minutes=estimate.minutes if estimate else _USUAL_MINUTES),
        }
    else:
        times = {"dtstart": event.date, "dtend": event.date + timedelta(days=1)}  # type: ignore[dict-item]
    appointment = Appointment()
    values = times | {
        "uid": f"{signature(event, 'calendar')}@torikumi",
        "dtstamp": timezone.now(),
        "sequence": event.notice_revision + event.is_called_off,
        "summary": event.name,
        "location": event.place,
        "description": "\n".join(filter(None, [event.organization.name, event.regulation.schedule, url])),
        "url": url,
        "status": "CANCELLED" if event.is_called_off else "CONFIRMED",
    }
    for name, value in values.items():
        if value != "":
            appointment.add(name, value)
    return appointment
