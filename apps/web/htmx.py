"""Requests that htmx makes for a part of a page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

SHOWN = "torikumi.shown"  # in request.META: the revisions that a staff page's live regions reflect


def wants_fragment(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def nothing_new() -> HttpResponse:
    return HttpResponse(status=204)


def done_in_place(request: HttpRequest, address: str, status: int = 200) -> HttpResponse:
    """After a write: only the messages where the page updates by itself, and without scripts the page."""
    if wants_fragment(request):
        return render(request, "components/toasts_update.html", status=status)
    return redirect(address)
