"""What the publisher may see of events. The rest stays private to each organization."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Publisher
from apps.accounts.selectors import office_of
from apps.events.models import Event
from apps.infra.errors import Missing
from apps.penalties.models import Penalty
from apps.publisher.application_terms import CARD_POOL, Terms, differing, terms_of
from apps.publisher.models import Application, Submission
from apps.publisher.validators import MAX_LINE_LENGTH, vetted
from apps.rules.penalties import REPORTED_FROM

_ONCE_SANCTIONED = (Application.State.AGREED, Application.State.REVOKED)
_NOT_IN_THE_REPORT = (
    Q(kind__startswith="sanction.") | Q(kind__startswith="closing.") | Q(kind="event.exported")
)


@dataclass
class Sanction:
    """Where one event stands with its game's publisher."""

    event: Event
    office: Publisher | None
    applications: list[Application]  # newest first

    @property
    def agreed(self) -> Application | None:
        return self._latest(Application.State.AGREED)

    @property
    def waiting(self) -> Application | None:
        return self._latest(Application.State.WAITING)

    @property
    def is_sanctioned(self) -> bool:
        return self.agreed is not None

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.event)

    @property
    def unagreed(self) -> list[str]:
        """What has changed since the publisher last agreed (§8.13)."""
        return differing(self.agreed.terms, self.terms) if self.agreed else []

    @property
    def is_unsent(self) -> bool:
        """The regulation is not the one that the publisher has before it."""
        last = self.waiting or self.agreed
        return last is not None and last.terms != self.terms

    @property
    def has_own_pool(self) -> bool:
        return not CARD_POOL.isdisjoint(self.terms)

    @property
    def is_pool_agreed(self) -> bool:
        return self.has_own_pool and self.is_sanctioned and CARD_POOL.isdisjoint(self.unagreed)

    @property
    def needs_pool_agreed(self) -> bool:
        return self.has_own_pool and self.event.regulation.is_competitive and not self.is_pool_agreed  # §3.5

    @cached_property
    def submission(self) -> Submission | None:
        submissions = Submission.objects.filter(event=self.event, publisher=self.office)
        return submissions.select_related("user").order_by("id").last() if self.office else None

    @cached_property
    def has_changed_since_submission(self) -> bool:
        if self.submission is None:
            return False
        later = self.event.log.filter(created_at__gt=self.submission.created_at, player=None)
        return later.exclude(_NOT_IN_THE_REPORT).exists()

    @property
    def is_reported(self) -> bool:
        return self.submission is not None and not self.has_changed_since_submission

    @property
    def is_report_due(self) -> bool:
        return self.is_sanctioned and self.event.finished_at is not None and not self.is_reported

    @property
    def shows_penalties(self) -> bool:
        return bool(self.submission) or any(found.state in _ONCE_SANCTIONED for found in self.applications)

    def _latest(self, state: str) -> Application | None:
        return next((found for found in self.applications if found.state == state), None)


def sanction_of(event: Event) -> Sanction:
    office = office_of(event.game)
    applications = list(office.applications.filter(event=event).order_by("-id")) if office else []
    return Sanction(event, office, applications)


def events_known_to(office: Publisher) -> QuerySet[Event]:
    applied, reported = office.applications.values("event"), office.submissions.values("event")
    events = Event.objects.filter(Q(pk__in=applied) | Q(pk__in=reported))
    return events.select_related("organization", "regulation").order_by("-date", "-id")


def find_events(office: Publisher, search: str = "") -> QuerySet[Any]:
    """By a part of the event's or the organizer's name. Each says where it stands."""
    search = vetted("q", search, most=MAX_LINE_LENGTH)
    applications = office.applications.filter(event=OuterRef("pk"))
    events = events_known_to(office).filter(
        Q(name__icontains=search) | Q(organization__name__icontains=search)
    )
    return events.annotate(
        is_sanctioned=Exists(applications.filter(state=Application.State.AGREED)),
        is_waiting=Exists(applications.filter(state=Application.State.WAITING)),
        is_reported=Exists(office.submissions.filter(event=OuterRef("pk"))),
    )


def event_known_to(office: Publisher, slug: str) -> Event:
    if event := events_known_to(office).filter(slug=slug).first():
        return event
    raise Missing(gettext("No application or report has come from such an event."))


def waiting_applications(office: Publisher) -> QuerySet[Application]:
    waiting = office.applications.filter(state=Application.State.WAITING)
    return waiting.select_related("event__organization").order_by("event__date", "id")


def reportable_penalties() -> QuerySet[Penalty]:
    """From a warning up (§10.1). One that was rescinded stays, since the publisher may have acted on it."""
    penalties = Penalty.objects.filter(
        level__gte=REPORTED_FROM, status__in=(Penalty.Status.GIVEN, Penalty.Status.RESCINDED)
    )
    return penalties.select_related("event__organization", "person", "entry", "given_by", "match__round")


def penalties_known_to(office: Publisher) -> QuerySet[Penalty]:
    """Of a sanctioned event at once, and of any other once its report is submitted."""
    sanctioned = office.applications.filter(state__in=_ONCE_SANCTIONED).values("event")
    known = Q(event__in=sanctioned) | Q(event__in=office.submissions.values("event"))
    return reportable_penalties().filter(known).order_by("-id")


def penalty_known_to(office: Publisher, penalty_id: int) -> Penalty:
    if penalty := penalties_known_to(office).filter(pk=penalty_id).first():
        return penalty
    raise Missing(gettext("No such penalty has been reported."))
