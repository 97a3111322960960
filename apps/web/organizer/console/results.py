"""Entering a result: by one tap on the console, or in full on the table's own page."""

from urllib.parse import quote

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext, ngettext
from django.views.decorators.http import require_POST

from apps.events.permissions import Action
from apps.events.selectors import Access, access_to
from apps.infra.errors import Invalid, Refusal, refusing_bad_values
from apps.pairings.models import Match
from apps.pairings.scores.games import Games, score_in
from apps.pairings.scores.self_reports import accept_reports
from apps.pairings.scores.slips import mark_no_show
from apps.pairings.scores.staff_entry import clear_result
from apps.pairings.selectors.tables import match_in, table_of
from apps.penalties.results import enter_result
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome
from apps.web.htmx import wants_fragment
from apps.web.organizer.access import back, staff_page, staff_view
from apps.web.organizer.console.contents import SeenRevisions
from apps.web.organizer.console.main_page import patch_since
from apps.web.organizer.console.result_buttons import button_value, result_buttons_for
from apps.web.organizer.console.result_form import GamesResultForm
from apps.web.organizer.paging import PageQuery, way_back_to
from apps.web.writes import caller_of, posted_number, posted_numbers, showing_refusal_in


@staff_view(Action.ENTER_RESULT)
@require_POST
def tap_result(request: HttpRequest, access: Access, match_id: int) -> HttpResponse:
    status = 200
    try:
        tapped = match_in(access.event, match_id)
        _save_tap(request, access, tapped)
        _confirm(request, access, tapped)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        status = refusal.status
    if not wants_fragment(request):
        return back(request, access)
    fresh = access_to(access.event.slug, request.user)
    return patch_since(request, fresh, SeenRevisions.parse(request.POST.get("seen", "")), status)


@staff_view(Action.ENTER_RESULT)
def match(request: HttpRequest, access: Access, match_id: int) -> HttpResponse:
    event = access.event
    found = match_in(event, match_id)
    table = table_of(event, found)
    if found.round.is_draft or table.b is None:
        return redirect("console", event.slug)
    form = GamesResultForm(request.POST or None, table, found.round.match_rules, event.profile)
    if request.method == "POST" and ("clear" in request.POST or form.is_valid()):
        version = posted_number(request, "version")
        if "clear" in request.POST:
            clear_result(caller_of(request), event, match_id, version)
            return _saved(request, access, found)
        with showing_refusal_in(form), refusing_bad_values():
            if not found.round.is_running:
                return _to_preview(access, found, *form.reported_games())
            enter_result(caller_of(request), event, match_id, version, *form.reported_games(), exactly=True)
            return _saved(request, access, found)
    came_from = _came_from(request)
    context = {"came_from": came_from, "round_page": _row_of(access, found, came_from)}
    return staff_page(
        request, access, "organizer/console/match.html", round=found.round, table=table, form=form, **context
    )


@staff_view(Action.ENTER_RESULT)
@require_POST
def accept(request: HttpRequest, access: Access) -> HttpResponse:
    count = len(
        accept_reports(caller_of(request), access.event, posted_number(request, "revision"))["accepted"]
    )
    messages.success(
        request,
        ngettext("Accepted %(count)s report.", "Accepted %(count)s reports.", count) % {"count": count},
    )
    return back(request, access)


@staff_view(Action.MANAGE_PLAYERS)
@require_POST
def no_show(request: HttpRequest, access: Access, match_id: int) -> HttpResponse:
    version, absent = posted_number(request, "version"), posted_numbers(request, "absent")
    mark_no_show(caller_of(request), access.event, match_id, version, absent)
    return _saved(request, access, match_in(access.event, match_id))


def _to_preview(
    access: Access, found: Match, outcome: Outcome | None, score: GameScore | None, games: Games
) -> HttpResponse:
    settled = found.round.match_rules.settle(outcome, score or (score_in(games) if games else None))
    pick = quote(button_value(settled, score, games))
    return redirect(f"{reverse('correct', args=[access.event.slug, found.pk])}?pick={pick}")


def _saved(request: HttpRequest, access: Access, saved: Match) -> HttpResponse:
    _confirm(request, access, saved)
    return redirect(_row_of(access, saved, _came_from(request)))


def _came_from(request: HttpRequest) -> str:
    """The query of the list in which the pencil was tapped."""
    if request.method == "POST":
        return request.POST.get("came_from", "")
    return request.headers.get("Referer", "").partition("?")[2]


def _row_of(access: Access, shown: Match, came_from: str) -> str:
    slug, round_ = access.event.slug, shown.round
    page = (
        reverse("console", args=[slug])
        if round_.is_running
        else reverse("console-round", args=[slug, round_.number])
    )
    return page + way_back_to(shown, PageQuery.parse(QueryDict(came_from)))


def _save_tap(request: HttpRequest, access: Access, tapped: Match) -> None:
    caller, version = caller_of(request), posted_number(request, "version")
    if "clear" in request.POST:
        clear_result(caller, access.event, tapped.pk, version)
    elif pick := result_buttons_for(tapped.round.match_rules, access.event.profile).named(
        request.POST.get("pick", "")
    ):
        enter_result(
            caller, access.event, tapped.pk, version, pick.outcome, pick.score, pick.games, while_running=True
        )
    else:
        raise Invalid(gettext("That result cannot happen in this match format."))


def _confirm(request: HttpRequest, access: Access, saved: Match) -> None:
    result = table_of(access.event, saved).result_text
    messages.success(
        request, gettext("Table %(table)s: %(result)s") % {"table": saved.table, "result": result}
    )
