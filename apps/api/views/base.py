from collections.abc import Callable
from typing import Any

from django.core.paginator import InvalidPage, Paginator
from django.db.models import QuerySet
from django.utils.translation import gettext
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import IsAuthenticatedOrReadOnly
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from apps.accounts.models import ApiToken, User
from apps.events.actors import Caller
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import Missing
from apps.events.selectors import Access, access_to
from apps.pairings.selectors.tables import match_in
from apps.players.selectors import listed_entry_in

PAGE = OpenApiParameter("page", int, description="100 rows a page, from 1.")
_ROWS_A_PAGE = 100


class View(APIView):
    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User), "only for methods that need a token"
        return self.request.user

    def read(self, serializer: type[Serializer[Any]]) -> tuple[Caller, dict[str, Any]]:
        """Who is asking, and what the body holds besides their reason."""
        given = serializer(data=self.request.data)
        given.is_valid(raise_exception=True)
        values = dict(given.validated_data)
        return self.caller(values.pop("reason", "")), values

    def caller(self, reason: str = "") -> Caller:
        token = self.request.auth if isinstance(self.request.auth, ApiToken) else None
        return Caller(self.user, token, self.request.headers.get("Idempotency-Key", ""), reason)

    def paged(self, rows: QuerySet[Any], present: Callable[[list[Any]], Any]) -> Response:
        try:
            page = Paginator(rows, _ROWS_A_PAGE).page(self.request.query_params.get("page", 1))
        except InvalidPage:
            raise Missing(gettext("There is no such page.")) from None
        following = page.next_page_number() if page.has_next() else None
        return Response(
            {"results": present(list(page)), "count": page.paginator.count, "next_page": following}
        )


class EventView(View):
    """Anyone reads a public event. Everything else asks for an action."""

    permission_classes = [IsAuthenticatedOrReadOnly]

    def access(self, action: Action | None = None) -> Access:
        access = access_to(self.kwargs["slug"], self.request.user)
        if action:
            access.require(action)
        return access

    def event_with_match(self, action: Action) -> Event:
        """A match that is not there is a 404, whatever the body holds."""
        event = self.access(action).event
        match_in(event, self.kwargs["match_id"])
        return event

    def event_with_player(self, action: Action) -> Event:
        event = self.access(action).event
        listed_entry_in(event, self.kwargs["player_id"])
        return event
