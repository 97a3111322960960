"""The way into the judges' pages, and how their writes answer the tablet's outbox (static/js/outbox.js)."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.events.models import Revision
from apps.events.permissions import Action
from apps.events.refusals import Invalid, Refusal, Stale
from apps.events.selectors import Access
from apps.web.organizer.access import View, back, staff_context, staff_view
from apps.web.writes import whole_number

FLOOR_FOLLOWS = tuple(part for part in Revision if part not in (Revision.STANDINGS, Revision.INBOX))
_LAST_MILLISECOND = 32_000_000_000_000

FloorWrite = Callable[[HttpRequest, Access], str]


def judge_page(request: HttpRequest, access: Access, template: str, /, **context: object) -> HttpResponse:
    return render(request, f"judge/{template}", staff_context(access) | context)


def floor_write(*, can_be_forced: bool = False) -> Callable[[FloorWrite], View]:
    """The view gives what to tell the judge. One that `can_be_forced` passes over a conflict on `anyway`."""

    def decorate(write: FloorWrite) -> View:
        @staff_view(Action.VIEW_CONSOLE)
        @require_POST
        @wraps(write)
        def answering(request: HttpRequest, access: Access) -> HttpResponse:
            if "X-Outbox" not in request.headers:
                if said := write(request, access):
                    messages.success(request, said)
                return back(request, access, "floor")
            try:
                return JsonResponse({"code": "saved", "detail": write(request, access)})
            except Refusal as refusal:
                may_force = can_be_forced and isinstance(refusal, Stale) and not is_forced(request)
                answer = {"code": refusal.code, "detail": str(refusal), "can_be_forced": may_force}
                return JsonResponse(answer, status=refusal.status)

        return answering

    return decorate


def is_forced(request: HttpRequest) -> bool:
    return "anyway" in request.POST


def optional_number(request: HttpRequest, name: str) -> int | None:
    if not (text := request.POST.get(name, "").strip()):
        return None
    if (number := whole_number(text)) is None:
        raise Invalid(gettext("Write a whole number, such as 3."))
    return number


def seen_number(request: HttpRequest, name: str) -> int | None:
    """What the screen showed, unless the judge has chosen to go on regardless."""
    return None if is_forced(request) else optional_number(request, name)


def entered_at(request: HttpRequest) -> datetime | None:
    """By the server's clock, as the tablet knew it."""
    milliseconds = optional_number(request, "at")
    return datetime.fromtimestamp(min(milliseconds, _LAST_MILLISECOND) / 1000, UTC) if milliseconds else None
