"""A game's rules on one sheet, for anyone and with no event."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from apps.rules.aids.describe import describe_reference
from apps.rules.profiles import DEFAULT_PROFILE, PROFILES


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    """Every sheet leads to the others."""
    return redirect("reference", DEFAULT_PROFILE.key)


@require_safe
def sheet(request: HttpRequest, game: str) -> HttpResponse:
    if game not in PROFILES:
        raise Http404
    context = {"reference": describe_reference(PROFILES[game], gettext), "games": PROFILES.values()}
    return render(request, "table_aids/reference.html", context)
