"""Pages that need no sign-in (§8.7)."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from apps.events.refusals import Missing
from apps.events.selectors import Access, access_to
from apps.pairings.selectors.rounds import has_begun
from apps.players.selectors import entry_in
from apps.web.errors import error_page
from apps.web.public import content
from apps.web.public.live import live_page


def public_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, access_to(slug, request.user), **kwargs)
        except Missing as refusal:
            return error_page(request, refusal.status, refusal.code, str(refusal))

    return guarded


@public_view
def event(request: HttpRequest, access: Access) -> HttpResponse:
    """Whatever matters now: the notice, then the pairings, then the final standings."""
    if not has_begun(access.event):
        return live_page(request, access, content.ABOUT)
    return live_page(request, access, content.STANDINGS if access.event.finished_at else content.PAIRINGS)


@public_view
def bracket(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, content.BRACKET)


@public_view
def pairings(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, content.PAIRINGS)


@public_view
def standings(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, content.STANDINGS)


@public_view
def about(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, content.ABOUT)


@public_view
def player(request: HttpRequest, access: Access, entry_id: int) -> HttpResponse:
    return live_page(request, access, content.PLAYER, entry=entry_in(access.event, entry_id))
