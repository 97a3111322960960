"""Whom a penalty, a watch or a removal is about: a player, or a spectator known only by name."""

from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext

from apps.events.models import Event
from apps.infra.errors import Invalid
from apps.penalties.models import Penalty, Removal, Watch
from apps.players.models import Entry, Person
from apps.players.names import search_key
from apps.players.selectors import listed_entry_in
from apps.players.services import name_problem


class Subject(NamedTuple):
    person: Person
    entry: Entry | None

    @property
    def name(self) -> str:
        return (self.entry or self.person).name


def subject_in(event: Event, entry_id: int | None, spectator: str = "") -> Subject:
    """Saves a person for a spectator who is new to this event."""
    if (entry_id is None) == (not (name := spectator.strip())):
        raise Invalid.about("spectator", gettext("Choose a player, or write a spectator's name."))
    if entry_id is not None:
        entry = listed_entry_in(event, entry_id)
        return Subject(entry.person, entry)
    if problem := name_problem(name):
        raise Invalid.about("spectator", problem)
    known = next(
        (found for found in spectators_of(event) if search_key(found.name) == search_key(name)), None
    )
    return Subject(known or Person.objects.create(organization_id=event.organization_id, name=name), None)


def spectators_of(event: Event) -> list[Person]:
    noted = Q()
    for model in (Penalty, Watch, Removal):
        noted |= Q(pk__in=model.objects.filter(event=event, entry=None).values("person"))
    return list(Person.objects.filter(noted).order_by("id"))
