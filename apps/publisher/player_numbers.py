"""The publisher's register of player numbers, and a person's record across events."""

import secrets
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Publisher, User
from apps.events.gate import Done, Unchanged, command
from apps.events.permissions import Action
from apps.infra.errors import Invalid, Missing
from apps.penalties.models import Penalty
from apps.players.models import Entry, Person, Registration, Suspension
from apps.players.numbers import DIGITS, Holding, digits_of, hold
from apps.players.selectors import same_people
from apps.players.services import vet_names
from apps.publisher.offices import OfficeWrite, office_in
from apps.publisher.selectors import penalties_known_to
from apps.publisher.validators import MAX_LINE_LENGTH, vetted

RECORD_LENGTH = 100  # the latest events and penalties that a record shows
_MAX_EMAIL_LENGTH = 254


class Record(NamedTuple):
    name: str
    registration: Registration | None
    entries: QuerySet[Entry]
    penalties: QuerySet[Penalty]
    suspensions: QuerySet[Suspension]


@command(Action.MANAGE_ORGANIZATION)
def issue_number(write: OfficeWrite, game: str, name: str, reading: str = "", email: str = "") -> Done:
    """`email` ties it to an account."""
    office = office_in(write, game)
    vet_names(name.strip(), reading.strip())
    registration = register(office, name.strip(), reading.strip(), _optional_account(email))
    return Done("number.issued", {"registration": registration.pk})


@command(Action.MANAGE_ORGANIZATION)
def correct_holder(
    write: OfficeWrite, game: str, number: str, name: str, reading: str = "", email: str = ""
) -> Done | Unchanged:
    registration = registration_in(office_in(write, game), number)
    vet_names(name.strip(), reading.strip())
    after = (name.strip(), reading.strip(), _optional_account(email))
    if after == (registration.name, registration.reading, registration.account):
        return Unchanged({"registration": registration.pk})
    registration.name, registration.reading, registration.account = after
    registration.save()
    return Done("number.corrected", {"registration": registration.pk})


@command(Action.MANAGE_ORGANIZATION)
def number_person(write: OfficeWrite, game: str, person_id: int, number: str = "") -> Done:
    """Gives someone from a report this number, or without one a number of their own."""
    office = office_in(write, game)
    person = person_known_to(office, person_id)
    registration = registration_in(office, number) if number.strip() else registration_for(office, person)
    hold(person, registration)
    return Done("number.given", {"registration": registration.pk, "person": person.pk})


@command(Action.MANAGE_ORGANIZATION)
def unnumber_person(write: OfficeWrite, game: str, person_id: int, number: str) -> Done | Unchanged:
    """For a record that took the number by mistake, or passed as its holder."""
    registration = registration_in(office_in(write, game), number)
    if not Holding.objects.filter(registration=registration, person=person_id).delete()[0]:
        return Unchanged({"registration": registration.pk})
    return Done("number.taken_off", {"registration": registration.pk, "person": person_id})


def register(office: Publisher, name: str, reading: str, account: User | None) -> Registration:
    lowest = 10 ** (DIGITS - 1)  # a spreadsheet would drop a leading zero
    while True:
        number = str(lowest + secrets.randbelow(9 * lowest))
        if not office.registrations.filter(number=number).exists():
            return office.registrations.create(number=number, name=name, reading=reading, account=account)


def held_by(office: Publisher, person: Person) -> Registration | None:
    numbers = office.registrations.order_by("id")
    by_account = Q(account=person.user_id, name=person.name) if person.user_id else Q(pk=None)
    return (
        numbers.filter(people=person).first()
        or numbers.filter(Q(people__in=same_people(person)) | by_account).first()
    )


def registration_for(office: Publisher, person: Person) -> Registration:
    """The person's number, issued now if there is none. From here on it follows their record."""
    registration = held_by(office, person) or register(office, person.name, person.reading, None)
    hold(person, registration)
    return registration


def account_with(email: str) -> User:
    address = vetted("email", email, required=True, most=_MAX_EMAIL_LENGTH)
    if user := User.objects.filter(email__iexact=address).first():
        return user
    raise Invalid.about("email", gettext("No account has this email address."))


def registration_in(office: Publisher, number: str) -> Registration:
    if found := office.registrations.filter(number=digits_of(number)).select_related("account").first():
        return found
    raise Missing.about("number", gettext("There is no such player number."))


def people_known_to(office: Publisher) -> QuerySet[Person]:
    penalised = penalties_known_to(office).values("person")
    return Person.objects.filter(Q(pk__in=_reported_entries(office).values("person")) | Q(pk__in=penalised))


def person_known_to(office: Publisher, person_id: int) -> Person:
    if person := people_known_to(office).filter(pk=person_id).first():
        return person
    raise Missing(gettext("No report names such a person."))


def find_numbers(office: Publisher, search: str) -> QuerySet[Registration]:
    """By number, a part of the name or reading, or the account's whole address."""
    found = office.registrations.select_related("account").order_by("-id")
    if search := vetted("q", search, most=MAX_LINE_LENGTH):
        found = found.filter(_named(search) | Q(number=digits_of(search)) | Q(account__email__iexact=search))
    suspended = Suspension.objects.in_force().filter(registration=OuterRef("pk"))
    return found.annotate(is_suspended=Exists(suspended))


def find_unnumbered(office: Publisher, search: str) -> QuerySet[Person]:
    search = vetted("q", search, most=MAX_LINE_LENGTH)
    people = people_known_to(office).exclude(registrations__publisher=office)
    found = people.filter(_named(search) | Q(user__email__iexact=search))
    return found.select_related("organization").order_by("-id")


def record_of_number(office: Publisher, registration: Registration) -> Record:
    holders = registration.people.all()
    same: Q = Q(pk__in=holders) | Q(Exists(holders.filter(user=OuterRef("user"), name=OuterRef("name"))))
    if registration.account_id:
        same |= Q(user=registration.account_id, name=registration.name)
    return _record(office, registration.name, registration, Person.objects.filter(same))


def record_of_person(office: Publisher, person: Person) -> Record:
    if registration := held_by(office, person):
        return record_of_number(office, registration)
    return _record(office, person.name, None, same_people(person))


def suspensions_of(office: Publisher) -> QuerySet[Suspension]:
    suspensions = Suspension.objects.filter(registration__publisher=office)
    return (
        suspensions.select_related("registration__account")
        .prefetch_related("events__organization")
        .order_by("-id")
    )


def _record(office: Publisher, name: str, held: Registration | None, people: QuerySet[Person]) -> Record:
    entries = _reported_entries(office).filter(person__in=people).order_by("-event__date", "-id")
    return Record(
        name,
        held,
        entries.select_related("event__organization", "event__regulation"),
        penalties_known_to(office).filter(person__in=people),
        suspensions_of(office).filter(registration=held.pk if held else 0),
    )


def _reported_entries(office: Publisher) -> QuerySet[Entry]:
    return Entry.objects.live().filter(event__in=office.submissions.values("event"))


def _named(search: str) -> Q:
    return Q(name__icontains=search) | Q(reading__icontains=search)


def _optional_account(email: str) -> User | None:
    return account_with(email) if email.strip() else None
