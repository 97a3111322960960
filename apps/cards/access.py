"""Who may see and change a card pool or a card format. To anyone else it does not exist."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from apps.accounts.models import Organization, Publisher, User
from apps.cards.models import CardFormat, CardPool
from apps.cards.storage import Owned
from apps.infra.errors import Forbidden, Invalid, nothing_here
from apps.rules.profiles import PROFILES


class CardLibrary:
    """The pools and formats that one user can see: their organizations' own, and the publishers'."""

    def __init__(self, user: User) -> None:
        self.organizations = list(
            Organization.objects.filter(memberships__user=user).order_by("memberships__id")
        )
        if not self.organizations:
            raise Forbidden(gettext("Your account belongs to no organization, so it has no card pools."))
        self._open = Q(organization__in=self.organizations)
        for game, publisher in Publisher.objects.live().values_list("game", "organization"):
            self._open |= Q(organization=publisher, game=game, voided_at=None)

    def _all(self, model: type[Owned]) -> QuerySet[Owned]:
        rows = model.objects.filter(self._open, game__in=list(PROFILES), is_fixed_copy=False)
        return rows.select_related("organization").order_by("game", "name", "id")

    def pools(self) -> QuerySet[CardPool]:
        return self._all(CardPool)

    def formats(self) -> QuerySet[CardFormat]:
        return self._all(CardFormat).select_related("pool")

    def owns(self, row: CardPool | CardFormat) -> bool:
        return any(organization.pk == row.organization_id for organization in self.organizations)

    def get(self, model: type[Owned], row_id: int) -> Owned:
        if row := self._all(model).filter(pk=row_id).first():
            return row
        raise nothing_here()

    def to_change(self, model: type[Owned], row_id: int) -> Owned:
        row = self.get(model, row_id)
        if not self.owns(row):
            raise Forbidden(gettext("Only the publisher can change this. Make one of your own instead."))
        return row

    def owner(self, organization_id: int | None) -> Organization:
        """Whose a new pool or format is: by default the user's first organization."""
        for organization in self.organizations:
            if organization_id in (None, organization.pk):
                return organization
        raise Invalid.about("organization", gettext("Choose an organization that you belong to."))
