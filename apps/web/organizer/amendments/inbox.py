"""The scorekeeper's inbox, with links to the tools that amend a round."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST, require_safe

from apps.auditlog.undo import undo as undo_entry
from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.pairings.scores.objections import dismiss_objection
from apps.pairings.selectors.inbox import inbox_of
from apps.pairings.selectors.next_step import progress_of
from apps.pairings.selectors.rounds import rounds_of
from apps.pairings.selectors.seating import can_be_rearranged
from apps.web.organizer.access import back, staff_page, staff_view
from apps.web.writes import caller_of, posted_number


@staff_view(Action.RUN_ROUNDS)
@require_safe
def inbox(request: HttpRequest, access: Access) -> HttpResponse:
    event, progress = access.event, progress_of(access.event)
    context = {
        "inbox": inbox_of(event),
        "progress": progress,
        "rounds": [] if progress.stage.rules.is_continuous else rounds_of(event, with_draft=False),
        "can_rearrange": can_be_rearranged(progress.round) and not event.finished_at,
    }
    return staff_page(request, access, "organizer/amendments/inbox.html", **context)


@staff_view(Action.RUN_ROUNDS)
@require_POST
def dismiss(request: HttpRequest, access: Access) -> HttpResponse:
    dismiss_objection(caller_of(request), access.event, posted_number(request, "objection"))
    return back(request, access, "inbox")


@staff_view(Action.VIEW_LOG)
@require_POST
def undo(request: HttpRequest, access: Access) -> HttpResponse:
    undo_entry(caller_of(request), access.event, posted_number(request, "entry"))
    messages.success(request, gettext("Undone."))
    return back(request, access, "log")
