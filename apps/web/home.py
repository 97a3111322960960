from django.core.paginator import Paginator
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from apps.accounts.models import User
from apps.accounts.selectors import installation_owner, organization_of
from apps.events.selectors import events_staffed_by, public_events

_EVENTS_A_PAGE = 30


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    user = request.user if isinstance(request.user, User) else None
    events = events_staffed_by(user) if user else public_events()
    context = {
        "page": Paginator(events, _EVENTS_A_PAGE).get_page(request.GET.get("page")),
        "organization": organization_of(user) if user else None,
        "awaits_owner": installation_owner() is None,
    }
    return render(request, "home.html", context)


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return JsonResponse({"status": "no database"}, status=503)
    return JsonResponse({"status": "ok"})
