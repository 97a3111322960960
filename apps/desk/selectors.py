"""Reads the desk's list of entries, the turnout and the regulars. For staff only."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db.models import Count, Max, Q

from apps.events.models import Event
from apps.players.models import Entry, Person
from apps.players.names import label_of, search_key, sort_key
from apps.players.numbers import digits_of, holder_in, registration_with

_REGULARS_SHOWN = 200


class DeskEntry(NamedTuple):
    """An entry as the desk sees it."""

    id: int
    number: int
    name: str
    reading: str
    email: str
    status: str
    place_in_line: int | None
    has_namesake: bool
    attended: bool
    fee_paid: bool
    id_seen: bool
    consented: bool
    dropped: bool
    email_refused: bool

    @property
    def label(self) -> str:
        return label_of(self.name, self.number, self.has_namesake)

    @property
    def status_label(self) -> str:
        return str(Entry.Status(self.status).label)

    @property
    def is_missing(self) -> bool:
        return self.status == Entry.Status.ENTERED and not self.attended and not self.dropped

    @property
    def sort_key(self) -> tuple[str, str, int]:
        return *sort_key(self.name, self.reading), self.number

    def answers_to(self, key: str) -> bool:
        """`key` is a search key: a part of the name or reading, the whole address, or #number."""
        return key in (f"#{self.number}", self.email.lower()) or self.is_named(key)

    def is_named(self, key: str) -> bool:
        return key in search_key(self.name) or key in search_key(self.reading)


class Turnout(NamedTuple):
    entered: int
    present: int
    missing: int
    waiting: int
    applied: int


def desk_entries_of(event: Event) -> list[DeskEntry]:
    """In the order of entry."""
    entries = Entry.objects.filter(event=event)
    line = {pk: place for place, pk in enumerate(entries.waiting().values_list("id", flat=True), start=1)}
    ticks = ("attended_at", "fee_paid_at", "id_seen_at", "consented_at", "dropped_at", "email_refused_at")
    rows: list[Any] = list(
        entries.listed()
        .order_by("number")
        .values_list("id", "number", "name", "reading", "email", "status", *ticks, named=True)
    )
    names = Counter(row.name for row in rows)
    return [
        DeskEntry(
            id=row.id,
            number=row.number,
            name=row.name,
            reading=row.reading,
            email=row.email,
            status=row.status,
            place_in_line=line.get(row.id),
            has_namesake=names[row.name] > 1,
            attended=bool(row.attended_at),
            fee_paid=bool(row.fee_paid_at),
            id_seen=bool(row.id_seen_at),
            consented=bool(row.consented_at),
            dropped=bool(row.dropped_at),
            email_refused=bool(row.email_refused_at),
        )
        for row in rows
    ]


def find_desk_entries(event: Event, search: str = "", only: str = "") -> list[DeskEntry]:
    """By a player number or a search; without either, `only` may be missing or waiting."""
    entries = desk_entries_of(event)
    if digits_of(search) and (registration := registration_with(event.game, search)):
        holder = holder_in(event, registration)
        return [entry for entry in entries if holder and entry.id == holder.pk]
    if key := search_key(search):
        entries = [entry for entry in entries if entry.answers_to(key)]
    elif only == "missing":
        entries = [entry for entry in entries if entry.is_missing]
    elif only == "waiting":
        in_line = (entry for entry in entries if entry.place_in_line)
        return sorted(in_line, key=lambda entry: entry.place_in_line or 0)
    return sorted(entries, key=lambda entry: entry.sort_key)


def turnout_of(event: Event) -> Turnout:
    has_place = Q(status=Entry.Status.ENTERED)
    counts = (
        Entry.objects.listed()
        .filter(event=event)
        .aggregate(
            entered=Count("id", filter=has_place),
            present=Count("id", filter=has_place & ~Q(attended_at=None)),
            missing=Count("id", filter=has_place & Q(attended_at=None, dropped_at=None)),
            waiting=Count("id", filter=Q(status=Entry.Status.WAITING)),
            applied=Count("id", filter=Q(status=Entry.Status.APPLIED)),
        )
    )
    return Turnout(**counts)


def regulars_for(event: Event) -> list[Person]:
    names = Entry.objects.listed().filter(event=event).values_list("name", flat=True)
    return earlier_people(event, taken={search_key(name) for name in names})


def earlier_people(event: Event, taken: Collection[str] = ()) -> list[Person]:
    """Those who played most lately, by reading. A name typed anew each week is one person here."""
    listed = Entry.objects.listed().filter(event=event)
    earlier = Q(entries__voided_at=None, entries__status=Entry.Status.ENTERED)
    people = (
        Person.objects.filter(earlier, organization=event.organization_id, erased_at=None)
        .annotate(last_event=Max("entries__event"))
        .exclude(pk__in=listed.values("person"))
        .order_by("-last_event", "id")
    )
    seen_in: dict[str, int] = {}
    regulars = []
    for person in people[: _REGULARS_SHOWN * 10]:
        key = search_key(person.name)
        if key not in taken and seen_in.setdefault(key, person.last_event) == person.last_event:
            regulars.append(person)  # namesakes of one event are two people
    return sorted(regulars[:_REGULARS_SHOWN], key=lambda person: sort_key(person.name, person.reading))
