"""Turns away, before its body is read, a request that no view should see."""

import codecs
from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

from apps.web.access import bodies
from apps.web.errors import error_page

_READING = ("GET", "HEAD", "OPTIONS")
_LARGEST_KEY = 2**63 - 1
# Python knows others, such as utf-7 and zlib, which give text that cannot be stored, or no text.
_CHARSETS = frozenset({"utf-8", "utf-16", "ascii", "iso8859-1", "cp1252", "cp932", "shift_jis", "euc_jp"})

View = Callable[..., Any]


class Screening(MiddlewareMixin):
    """It comes before the CSRF check, which reads the whole form."""

    def process_request(self, request: HttpRequest) -> None:
        if request.encoding and codecs.lookup(request.encoding).name not in _CHARSETS:
            request.encoding = "utf-8"

    def process_view(
        self, request: HttpRequest, view: View, args: Sequence[Any], parts: Mapping[str, Any]
    ) -> HttpResponse | None:
        return _bad_address(request, parts) or _too_large(request, view) or _from_elsewhere(request, view)


def _bad_address(request: HttpRequest, parts: Mapping[str, Any]) -> HttpResponse | None:
    """Neither database can compare its keys with such a number, nor Postgres its text with a NUL."""
    if "\0" in request.path or any(isinstance(part, int) and part > _LARGEST_KEY for part in parts.values()):
        return error_page(request, 404, "not_found", gettext("There is nothing at this address."))
    if "%00" in request.META.get("QUERY_STRING", ""):
        return error_page(request, 400, "invalid", gettext("Remove the control characters from this text."))
    return None


def _too_large(request: HttpRequest, view: View) -> HttpResponse | None:
    if (size := bodies.declared_bytes(request)) <= bodies.form_bytes():
        return None
    message = gettext("The request is larger than the limit of %(most)s MB. Nothing was saved.")
    if (most := bodies.api_bytes(view)) is not None:
        refusal = message % {"most": f"{most / 1024**2:g}"}
        return error_page(request, 400, "parse_error", refusal) if size > most else None
    if size > (most := bodies.file_bytes(request, view)) + bodies.form_bytes():
        refusal = message % {"most": f"{(most or bodies.form_bytes()) / 1024**2:g}"}
        return error_page(request, 413, "too_large", refusal)
    # A page behind a private link checks the link before it reads.
    if not request.user.is_authenticated and not getattr(view, "csrf_exempt", False):
        return redirect_to_login(request.get_full_path())
    return None


def _from_elsewhere(request: HttpRequest, view: View) -> HttpResponse | None:
    """A private link's forms have no CSRF token, but the deck editor reads cookies for earlier lists."""
    if request.method in _READING or not getattr(view, "csrf_exempt", False) or hasattr(view, "cls"):
        return None
    if (origin := request.headers.get("Origin")) is None or _is_own(request, origin):
        return None
    return error_page(
        request, 403, "forbidden", gettext("Another site sent this form, so nothing was saved.")
    )


def _is_own(request: HttpRequest, origin: str) -> bool:
    if request.headers.get("Sec-Fetch-Site") == "same-origin" or origin in settings.CSRF_TRUSTED_ORIGINS:
        return True
    try:
        return urlsplit(origin).netloc == request.get_host()
    except ValueError:
        return False
