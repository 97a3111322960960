"""Access checks for the pages of card pools and card formats, which belong to no event."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from apps.cards.access import CardLibrary
from apps.infra.errors import Refusal
from apps.web.errors import error_page
from apps.web.writes import user_of

View = Callable[..., HttpResponse]


def card_library_view(view: View) -> View:
    @login_required
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        try:
            return view(request, CardLibrary(user_of(request)), **kwargs)
        except Refusal as refusal:
            return error_page(request, refusal.status, refusal.code, str(refusal))

    return guarded
