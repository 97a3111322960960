"""Whom the publisher keeps out of an event (§10.2). An account or a number blocks; a name only warns."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import today
from apps.events.models import Event
from apps.infra.errors import Refusal
from apps.players.models import Entry, Person, Registration, Suspension
from apps.players.names import sort_key
from apps.players.numbers import entry_numbers, registrations_in

_SHORT_NAME = 4  # up to this length, one letter makes another name


class NotAdmitted(Refusal):
    code = "not_admitted"


class DeskFlags(NamedTuple):
    suspended: list[Entry]
    alike: list[Entry]


@dataclass(frozen=True)
class KeptOut:
    people: frozenset[int] = frozenset()
    accounts: frozenset[int] = frozenset()

    def covers(self, entry: Entry) -> bool:
        return entry.person_id in self.people or entry.account_id in self.accounts


def suspended_from(event: Event) -> QuerySet[Registration]:
    """A term counts on the event's day, or today for an event that runs on past it."""
    reaches = Q(scope=Suspension.Scope.ALL) | Q(scope=Suspension.Scope.NAMED, events=event)
    if event.regulation.is_competitive:
        reaches |= Q(scope=Suspension.Scope.COMPETITIVE)
    suspensions = Suspension.objects.in_force(max(event.date, today())).filter(reaches)
    return registrations_in(event.game).filter(pk__in=suspensions.values("registration"))


def kept_out_of(event: Event) -> KeptOut:
    """Two queries where nobody is suspended."""
    suspended, carried = suspended_from(event), _carried_in_file(event, "kept_out")
    from_file = frozenset(event.entries.filter(pk__in=carried).values_list("person", flat=True))
    if not (accounts := list(suspended.values_list("account", flat=True))):
        return KeptOut(from_file)
    holders = Person.objects.filter(registrations__in=suspended)
    people = Person.objects.filter(
        Q(pk__in=holders)
        | Q(user__in=suspended.values("account"))
        | Exists(holders.filter(user=OuterRef("user"), name=OuterRef("name"))),
        organization=event.organization_id,
    )
    return KeptOut(from_file | set(people.values_list("id", flat=True)), frozenset(filter(None, accounts)))


def _carried_in_file(event: Event, flag: str) -> set[int]:
    """The entries that had this flag where the event was exported. A file holds no player numbers."""
    arrivals = event.log.filter(kind="event.arrived").values_list("subject", flat=True)
    return {entry_id for subject in arrivals for entry_id in subject.get(flag, ())}


def admissible(event: Event, entries: Iterable[Entry]) -> list[Entry]:
    kept_out = kept_out_of(event)
    return [entry for entry in entries if not kept_out.covers(entry)]


def suspended_players(event: Event) -> list[Entry]:
    """Those who would still be paired."""
    if (kept_out := kept_out_of(event)) == KeptOut():
        return []
    covered = Q(person__in=kept_out.people) | Q(account__in=kept_out.accounts)
    return list(Entry.objects.active().filter(covered, event=event).order_by("number"))


def require_not_suspended(event: Event, entries: Iterable[Entry]) -> None:
    """For staff, who must turn the person away. They are told neither the grounds nor the term."""
    kept_out = kept_out_of(event)
    if names := [entry.name for entry in entries if kept_out.covers(entry)]:
        raise not_admitted(", ".join(names))


def not_admitted(name: str) -> NotAdmitted:
    message = gettext("The publisher does not allow %(name)s to take part in this event (§10.2).")
    return NotAdmitted(message % {"name": name})


def turned_away(field: str = "") -> Refusal:
    """For a phone. A number that is unknown, in use or suspended gets these same words."""
    message = gettext("This cannot be done by phone. If you gave a player number, check it. Ask at the desk.")
    return NotAdmitted.about(field, message) if field else NotAdmitted(message)


def desk_flags(event: Event) -> DeskFlags:
    """Someone who has shown a number of their own is no longer taken for a namesake."""
    suspended = suspended_from(event)
    fields = ("name", "reading", "people__name", "people__reading", "account__email")
    known, kept_out = list(suspended.values_list(*fields)), kept_out_of(event)
    carried = _carried_in_file(event, "like_suspended")
    if not (known or kept_out.people or carried):
        return DeskFlags([], [])
    spellings = {spelling for row in known for text in row[:4] for spelling in _spellings(text or "")}
    addresses = {row[4].lower() for row in known if row[4]}
    numbered = entry_numbers(event)
    expected = Entry.objects.listed().filter(event=event, dropped_at=None)
    expected = expected.exclude(status__in=(Entry.Status.CANCELLED, Entry.Status.ABSENT))
    flags = DeskFlags([], [])
    for entry in expected.order_by("number"):
        own = _spellings(entry.name) | _spellings(entry.reading) | _spellings(entry.listed_as)
        if kept_out.covers(entry):
            flags.suspended.append(entry)
        elif entry.pk not in numbered and (
            entry.pk in carried or own & spellings or entry.email.lower() in addresses
        ):
            flags.alike.append(entry)
    return flags


def _spellings(name: str) -> set[str]:
    """Two names share one of these if they differ by at most a letter, apart from width, kana and voicing."""
    key = sort_key(name)[0]
    shorter = {key[:at] + key[at + 1 :] for at in range(len(key))} if len(key) > _SHORT_NAME else set()
    return {key, *shorter} - {""}
