"""The console's buttons that move the event on."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.pairings import ending, rounds
from apps.web.organizer.access import back, staff_view
from apps.web.writes import caller_of, posted_number


@staff_view(Action.RUN_ROUNDS)
@require_POST
def pair(request: HttpRequest, access: Access) -> HttpResponse:
    rounds.pair_next_round(
        caller_of(request),
        access.event,
        posted_number(request, "next_round"),
        publish="publish" in request.POST,
        extra="extra" in request.POST,
    )
    return back(request, access)


@staff_view(Action.RUN_ROUNDS)
@require_POST
def publish(request: HttpRequest, access: Access) -> HttpResponse:
    number, draft = posted_number(request, "round"), posted_number(request, "draft")
    rounds.publish_round(caller_of(request), access.event, number, draft)
    return back(request, access)


@staff_view(Action.RUN_ROUNDS)
@require_POST
def discard(request: HttpRequest, access: Access) -> HttpResponse:
    number, draft = posted_number(request, "round"), posted_number(request, "draft")
    rounds.discard_draft(caller_of(request), access.event, number, draft, pair_again="again" in request.POST)
    return back(request, access)


@staff_view(Action.RUN_ROUNDS)
@require_POST
def close(request: HttpRequest, access: Access) -> HttpResponse:
    rounds.close_round(caller_of(request), access.event, posted_number(request, "round"))
    return back(request, access)


@staff_view(Action.MANAGE_EVENT)
@require_POST
def finish(request: HttpRequest, access: Access) -> HttpResponse:
    ending.finish_event(caller_of(request), access.event, posted_number(request, "after_round"))
    return back(request, access)


@staff_view(Action.MANAGE_EVENT)
@require_POST
def reopen(request: HttpRequest, access: Access) -> HttpResponse:
    ending.reopen_event(caller_of(request), access.event)
    messages.success(request, gettext("The event is open again."))
    return back(request, access)
