"""The staff's pages for the log and the standings."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from apps.auditlog.text import log_lines
from apps.auditlog.undo import offers_among, undone_among
from apps.events.permissions import Action
from apps.events.selectors import Access, log_of
from apps.web.organizer.access import staff_context, staff_page, staff_view
from apps.web.public.cached_pages import live_page
from apps.web.public.content import BRACKET, STANDINGS

_LOG_LINES_A_PAGE = 100


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def standings(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, STANDINGS, "organizer/standings.html", **staff_context(access))


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def bracket(request: HttpRequest, access: Access) -> HttpResponse:
    return live_page(request, access, BRACKET, "organizer/standings.html", **staff_context(access))


@staff_view(Action.VIEW_LOG)
@require_safe
def log(request: HttpRequest, access: Access) -> HttpResponse:
    page = Paginator(log_of(access.event), _LOG_LINES_A_PAGE).get_page(request.GET.get("page"))
    entries = list(page)
    offers = offers_among(access.event, access.actions, entries)
    lines = [(line, line.id in offers, offers.get(line.id)) for line in log_lines(access.event, entries)]
    undone = undone_among(access.event, [entry.pk for entry in entries])
    return staff_page(request, access, "organizer/log.html", page=page, lines=lines, undone=undone)
