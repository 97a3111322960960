"""The Export page and its downloads."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from apps.events.permissions import Action
from apps.events.selectors import Access, log_of
from apps.exchange.event_file.event_export import EXPORTED, export_event
from apps.exchange.spreadsheets import sheet_download
from apps.infra.errors import nothing_here
from apps.infra.progress import Phase
from apps.pairings.selectors.rounds import rounds_of
from apps.web.organizer.access import staff_context, staff_view
from apps.web.progress import shows_progress
from apps.web.writes import caller_of, whole_number


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def export(request: HttpRequest, access: Access) -> HttpResponse:
    rounds = rounds_of(access.event, with_draft=Action.RUN_ROUNDS in access.actions)
    return render(request, "organizer/exports/export.html", staff_context(access) | {"rounds": rounds})


@shows_progress(Phase.WRITING)
@staff_view(Action.VIEW_CONSOLE)
@require_safe
def sheet(request: HttpRequest, access: Access, sheet: str, kind: str) -> HttpResponse:
    asked = request.GET.get("round")
    if asked and whole_number(asked) is None:
        raise nothing_here()
    return sheet_download(access, sheet, kind, whole_number(asked)).response(access.event)


@shows_progress(Phase.WRITING)
@staff_view(Action.MANAGE_EVENT)
@require_POST
def event_file(request: HttpRequest, access: Access) -> HttpResponse:
    return export_event(caller_of(request), access.event).response(access.event)


@staff_view(Action.MANAGE_EVENT)
@require_safe
def imported(request: HttpRequest, access: Access) -> HttpResponse:
    """What the hall needs next, since links and accounts stay behind."""
    log = log_of(access.event)
    if (arrival := log.filter(kind="event.arrived").first()) is None:
        return redirect("console", access.event.slug)
    latest = log.filter(kind=EXPORTED, pk__lt=arrival.pk).first()
    context = {"exported_at": latest and latest.created_at}
    return render(request, "organizer/exports/imported.html", staff_context(access) | context)
