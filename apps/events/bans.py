"""What the publisher's bans forbid (§8.6, §8.11, §8.12). The permission table reads them for each request."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Ban, Membership, User
from apps.events.models import Event
from apps.infra.errors import Forbidden

ORGANIZING, STAFFING = Ban.Scope.ORGANIZING, Ban.Scope.STAFFING


class Banned(Forbidden):
    code = "banned"


def bans_in(game: str) -> QuerySet[Ban]:
    return Ban.objects.in_force().filter(publisher__game=game)


def require_not_banned(user: User, game: str, scope: str, organization_id: int | None = None) -> None:
    """`scope` is ORGANIZING or STAFFING. An organizer is staff too, so a ban on staffing covers both."""
    wanted = Q(user=user, scope__in={Ban.Scope(scope), STAFFING})
    if organization_id and scope == ORGANIZING:
        wanted |= Q(organization=organization_id)
    if not bans_in(game).filter(wanted).exists():
        return
    if scope == ORGANIZING:
        message = gettext("The publisher does not allow %(name)s to organize this event. Ask the publisher.")
    else:
        message = gettext("The publisher does not allow %(name)s on this game's staff. Ask the publisher.")
    raise Banned(message % {"name": user.name})


def explain_ban(user: User | None, event: Event) -> None:
    """For someone who has been refused. Raises where a ban has taken a role of theirs in this event."""
    if user is None:
        return
    is_member = Membership.objects.filter(user=user, organization=event.organization_id).exists()
    if is_member or event.staff_roles.filter(user=user, revoked_at=None).exists():
        require_not_banned(user, event.game, STAFFING)
    if is_member:
        require_not_banned(user, event.game, ORGANIZING, event.organization_id)


def bans_on(user: User) -> QuerySet[Ban]:
    """In force, on the account or on an organization of theirs."""
    organizations = Membership.objects.filter(user=user).values("organization")
    bans = Ban.objects.in_force().filter(Q(user=user) | Q(organization__in=organizations))
    return bans.select_related("publisher__organization").order_by("id")
