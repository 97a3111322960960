"""Requests that htmx makes for a part of a page."""

from django.http import HttpRequest, HttpResponse


def wants_fragment(request: HttpRequest) -> bool:
    return request.headers.get("HX-Request") == "true"


def nothing_new() -> HttpResponse:
    return HttpResponse(status=204)
