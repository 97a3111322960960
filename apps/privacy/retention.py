"""What outlasts an erasure, and for how long: a running suspension or ban (§10.2), an open complaint."""

import secrets
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Ban, User, term_runs
from apps.events.models import LogEntry
from apps.players.models import Person, Registration, Suspension
from apps.players.numbers import Holding
from apps.publisher.models import Complaint

ACCOUNT_CLOSED = "account.closed"
_CLOSED_DOMAIN = "@closed.invalid"  # no mail reaches .invalid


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
    closed = User.objects.filter(is_active=False, pk__in=_closings()).exclude(email__endswith=_CLOSED_DOMAIN)
    for user in closed:
        _let_go(user)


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
        User.objects.filter(pk=user.pk).update(email=secrets.token_hex(16) + _CLOSED_DOMAIN)
