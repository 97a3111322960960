"""What the publisher's bans forbid (§8.6, §8.11, §8.12). The permission table reads them for each request."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Ban, User
from apps.events.refusals import Forbidden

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
