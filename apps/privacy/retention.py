"""What outlasts an erasure, and for how long: a running suspension or ban (§10.2), an open complaint."""

import hashlib
import secrets
from threading import Event
from typing import Any

from django.db import transaction
from django.db.models import Count, Max, Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Ban, User, term_runs
from apps.events.models import LogEntry
from apps.players.models import Person, Registration, Suspension
from apps.players.numbers import Holding
from apps.publisher.models import Complaint

ACCOUNT_CLOSED = "account.closed"
NUMBER_ERASED = "number.erased"
CLOSED_DOMAIN = "@closed.invalid"  # no mail reaches .invalid

erased_just_now = Event()  # wakes whatever takes erased data out of files


def anonymous() -> str:
    return gettext("Anonymous")


def suspended_numbers() -> QuerySet[Registration]:
    """Whether or not the publisher is named just now: its decisions hold again when it is."""
    return Registration.objects.filter(pk__in=Suspension.objects.filter(term_runs()).values("registration"))


def forget_number(registration: Registration) -> None:
    registration.suspensions.all().delete()
    registration.delete()


@transaction.atomic
def forget_what_has_lapsed() -> None:
    """Finishes each erasure as far as nothing holds it back now. It runs with each one, and periodically."""
    erased = Person.objects.exclude(erased_at=None)
    held = Holding.objects.filter(registration__in=suspended_numbers())
    Holding.objects.filter(person__in=erased).exclude(pk__in=held.values("pk")).delete()
    named = erased.filter(entries=None).exclude(pk__in=held.values("person"))
    Person.objects.filter(pk__in=named.exclude(name=anonymous(), reading="", user=None).values("pk")).update(
        name=anonymous(), reading="", user=None
    )
    # An open one stays, or the organizer could be rid of a complaint by erasing its writer.
    Complaint.objects.filter(entry__person__in=erased).exclude(closed_at=None).delete()
    closed = User.objects.filter(is_active=False, pk__in=_closings()).exclude(email__endswith=CLOSED_DOMAIN)
    for user in closed:
        _let_go(user)
    transaction.on_commit(erased_just_now.set)


def erasure_mark() -> str:
    """It changes with each erasure, and with each delayed step of one. Empty if there has been none."""
    erased = Person.objects.exclude(erased_at=None)
    logged = LogEntry.objects.filter(event=None, kind__in=(ACCOUNT_CLOSED, NUMBER_ERASED))
    made = [
        *erased.aggregate(Count("id"), Max("id"), Max("erased_at")).values(),
        *logged.aggregate(Count("id"), Max("id"), Max("created_at")).values(),
    ]
    if not any(made):
        return ""
    held = (
        Holding.objects.filter(person__in=erased),
        Complaint.objects.filter(entry__person__in=erased),
        User.objects.filter(pk__in=_closings()).exclude(email__endswith=CLOSED_DOMAIN),
        Registration.objects.filter(account__in=_closings()),
        Ban.objects.filter(user__in=_closings()),
    )
    return hashlib.sha256(" ".join(map(str, [*made, *(rows.count() for rows in held)])).encode()).hexdigest()


def _closings() -> QuerySet[LogEntry, Any]:
    return LogEntry.objects.filter(event=None, kind=ACCOUNT_CLOSED).values("user")


def _let_go(user: User) -> None:
    """A held address cannot open a new account, and is still known in an entry list."""
    suspended = suspended_numbers().filter(Q(account=user) | Q(people__user=user))
    for registration in user.registrations.exclude(pk__in=suspended.values("pk")):
        forget_number(registration)
    bans = Ban.objects.filter(user=user)
    bans.exclude(pk__in=bans.filter(term_runs()).values("pk")).delete()
    if not (suspended.exists() or bans.exists()):
        user.people.update(user=None)
        User.objects.filter(pk=user.pk).update(email=secrets.token_hex(16) + CLOSED_DOMAIN)
