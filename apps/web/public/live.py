"""A page whose content is rendered once a revision, and fetched again only when that has moved."""

import hashlib

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django_htmx.http import HttpResponseClientRefresh

from apps.events.models import Event, Revision
from apps.events.selectors import Access
from apps.web.fragments import nothing_new, wants_fragment
from apps.web.public.content import Content
from apps.web.public.query import Query

_PUBLIC_PARTS = [part for part in Revision if part is not Revision.STAFF]
_KEPT_SECONDS = 120


def live_page(
    request: HttpRequest,
    access: Access,
    content: Content,
    template: str = "public/page.html",
    **extra: object,
) -> HttpResponse:
    event, query = access.event, Query.parse(request.GET, getattr(extra.get("entry"), "pk", None))
    revision = event.revision_of(*_PUBLIC_PARTS)
    seen_content, _, seen_revision = request.GET.get("seen", "").partition(":")
    response: HttpResponse
    if wants_fragment(request) and seen_content == content.name and seen_revision == revision:
        response = nothing_new()
    elif wants_fragment(request) and seen_content not in ("", content.name):
        response = HttpResponseClientRefresh()  # the event has begun or ended
    else:
        context = {
            "event": event,
            "can": access.can,
            "tab": content.name,
            "query": query,
            "seen": f"{content.name}:{revision}",
            "content": _rendered(event, content, query, revision),
        }
        response = render(
            request, "public/live.html" if wants_fragment(request) else template, context | extra
        )
    patch_vary_headers(response, ["HX-Request"])
    patch_cache_control(response, private=True, no_cache=True)
    return response


def _rendered(event: Event, content: Content, query: Query, revision: str) -> SafeString:
    identity = ascii((event.pk, event.created_at, revision, content.name, query, get_language()))
    key = hashlib.sha256(identity.encode()).hexdigest()
    if (html := cache.get(key)) is None:
        context = {"event": event, "query": query} | content.build(event, query)
        html = render_to_string(f"public/{content.name}.html", context)
        if not query.search:
            cache.set(key, html, _KEPT_SECONDS)
    return SafeString(html)
