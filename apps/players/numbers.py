"""Player numbers in an event: reading one that was typed, and recording whose it is."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from django.db.models import F, QuerySet
from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.infra.errors import Invalid, Refusal
from apps.players.models import Entry, Person, Registration, Suspension
from apps.players.selectors import listed_entry_in

DIGITS = 10  # drawn at random, so that a slip of the finger or a guess is hardly ever someone else's

_SEPARATORS = re.compile(r"[\s\-‐‑–—−ー]")
_NUMBER = re.compile(rf"[0-9]{{{DIGITS}}}")
_LONGEST_TYPED = 40

Holding = Registration.people.through


def digits_of(typed: str) -> str:
    """Empty unless it could be a player number. A Japanese input method widens digits and hyphens."""
    if len(typed) > _LONGEST_TYPED:
        return ""
    digits = _SEPARATORS.sub("", unicodedata.normalize("NFKC", typed))
    return digits if _NUMBER.fullmatch(digits) else ""


def registrations_in(game: str) -> QuerySet[Registration]:
    return Registration.objects.filter(publisher__game=game, publisher__revoked_at=None)


def registration_with(game: str, typed: str) -> Registration | None:
    return registrations_in(game).filter(number=digits_of(typed)).first()


def registration_of(game: str, person_id: int) -> Registration | None:
    return registrations_in(game).filter(people=person_id).first()


def numbers_of(game: str, people: Iterable[Any]) -> dict[int, str]:
    """By person, as they are shown. `people` holds ids, or is a query for them."""
    held = Holding.objects.filter(registration__in=registrations_in(game), person__in=people)
    return {row.person_id: row.registration.shown_number for row in held.select_related("registration")}


def entry_numbers(event: Event) -> dict[int, str]:
    held = registrations_in(event.game).filter(people__entries__event=event)
    return {found.entry: found.shown_number for found in held.annotate(entry=F("people__entries"))}


def holder_in(event: Event, registration: Registration) -> Entry | None:
    entries = Entry.objects.listed().filter(event=event).exclude(status=Entry.Status.CANCELLED)
    return entries.filter(person__registrations=registration).first()


def hold(person: Person, registration: Registration) -> None:
    """A person has one number with each publisher."""
    person.registrations.remove(*person.registrations.filter(publisher=registration.publisher_id))
    person.registrations.add(registration)


def vetted_at_desk(event: Event, typed: str, own: Entry | None = None) -> Registration:
    if (registration := registration_with(event.game, typed)) is None:
        message = gettext("The publisher has issued no such number. Check its ten digits, or leave it empty.")
        raise Invalid.about("player_number", message)
    if (holder := holder_in(event, registration)) and holder != own:
        message = gettext("%(name)s has entered with this player number already.")
        raise Invalid.about("player_number", message % {"name": holder.name})
    return registration


@command(Action.RUN_DESK)
def record_number(write: EventWrite, entry_id: int, player_number: str) -> Done | Unchanged:
    """Empty, it takes the number off. A suspended number is recorded too: that is what stops the check-in."""
    event, entry = write.scope, listed_entry_in(write.scope, entry_id)
    held = registration_of(event.game, entry.person_id)
    given = vetted_at_desk(event, player_number, entry) if player_number.strip() else None
    if given == held:
        return Unchanged({"entry": entry.pk})
    if held and Suspension.objects.in_force().filter(registration=held).exists():
        raise Refusal(gettext("Only the publisher can change this player's number now. Ask the publisher."))
    write.raise_revision(Revision.ENTRIES)
    if given:
        hold(entry.person, given)
        return Done("player.numbered", {"entry": entry.pk})
    Holding.objects.filter(person=entry.person_id, registration=held).delete()
    return Done("player.unnumbered", {"entry": entry.pk})
