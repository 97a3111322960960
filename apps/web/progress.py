"""Lets a page follow its own slow request. `progress.js` is the other half."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers

from apps.infra.progress import Phase, ProgressState, reading_of, tracking_progress

# The browser picks the key at random, and so only the one who waits can ask.
_KEY = re.compile(r"[0-9a-f]{32}")

View = Callable[..., HttpResponseBase]


def shows_progress(*phases: Phase) -> Callable[[View], View]:
    """The view's address also answers how far it has got, to a request with the key in `X-Work`."""

    def decorate(view: View) -> View:
        @wraps(view)
        def followed(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if request.method == "GET" and _KEY.fullmatch(asked := request.headers.get("X-Work", "")):
                return _answer(reading_of(asked))
            if not _KEY.fullmatch(key := request.COOKIES.get("work", "")):
                return view(request, *args, **kwargs)
            with tracking_progress(key, *phases):
                return view(request, *args, **kwargs)

        return followed

    return decorate


def _answer(reading: ProgressState | None) -> JsonResponse:
    answer = JsonResponse(
        {"text": reading.text, "share": reading.share, "ended": reading.has_ended} if reading else {}
    )
    add_never_cache_headers(answer)
    return answer
