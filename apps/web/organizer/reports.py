"""Staff pages that only read."""

import segno
from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from apps.events.permissions import Action
from apps.events.selectors import Access, log_of
from apps.web.organizer.access import staff_page, staff_view
from apps.web.public.content import BRACKET, STANDINGS
from apps.web.public.live import live_page
from apps.workflows.log_text import log_lines

_LOG_LINES_A_PAGE = 100


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def standings(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, STANDINGS, template="organizer/live_page.html")


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def bracket(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, BRACKET, template="organizer/live_page.html")


@staff_view(Action.VIEW_LOG)
@require_safe
def log(request: HttpRequest, access: Access) -> HttpResponse:
    page = Paginator(log_of(access.event), _LOG_LINES_A_PAGE).get_page(request.GET.get("page"))
    return staff_page(request, access, "log.html", page=page, lines=log_lines(access.event, list(page)))


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def share(request: HttpRequest, access: Access) -> HttpResponse:
    path, base = reverse("event", args=[access.event.slug]), settings.PUBLIC_URL or settings.VENUE_URL
    url = base + path if base else request.build_absolute_uri(path)
    return staff_page(
        request,
        access,
        "share.html",
        url=url,
        code=segno.make(url, micro=False).svg_data_uri(scale=8, light="#fff"),
        is_loopback=not base and request.get_host().startswith(("127.", "localhost", "[::1]")),
    )
