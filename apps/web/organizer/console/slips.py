"""A stack of result slips, by keyboard or scanner."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from apps.events.callers import Caller
from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.infra.errors import Refusal
from apps.pairings.scores.slips import enter_slip, read_slip
from apps.pairings.selectors.rounds import latest_round, open_matches
from apps.pairings.selectors.tables import table_of
from apps.web.addresses import Address
from apps.web.htmx import wants_fragment
from apps.web.organizer.access import staff_page, staff_view
from apps.web.organizer.console.result_buttons import result_buttons_for
from apps.web.writes import posted_number, user_of, whole_number


@staff_view(Action.ENTER_RESULT)
def slips(request: HttpRequest, access: Access) -> HttpResponse:
    answer = _take(request, access) if request.method == "POST" else {}
    round_ = latest_round(access.event)
    if round_:
        answer["left"] = open_matches(round_).count()
    if "line" in answer and wants_fragment(request):
        return staff_page(request, access, "organizer/console/parts/slip_answer.html", **answer)
    if round_ is None or not round_.is_running:
        return redirect("console", access.event.slug)
    picks = result_buttons_for(round_.match_rules)
    typed = [f"{p.score.a}-{p.score.b}" if p.score else p.key for p in (*picks.a, picks.draw, *picks.b)]
    if round_.match_rules.swaps_sides:
        typed = ["AA", "AB", "BA", "BB"]
    codes = [Address(text) for text in typed]
    return staff_page(request, access, "organizer/console/slips.html", round=round_, codes=codes, **answer)


def _take(request: HttpRequest, access: Access) -> dict[str, Any]:
    """A line that is sent twice changes nothing the second time, so it needs no request key."""
    event, line = access.event, request.POST.get("line", "")[:500]
    answer: dict[str, Any] = {"line": line}
    try:
        chosen = whole_number(request.POST.get("chosen"))
        slip = read_slip(event, posted_number(request, "round"), line, chosen)
        answer["chosen"] = slip.match.pk
        if slip.has_result:
            result = slip.outcome, slip.score, slip.drops
            enter_slip(
                Caller(user_of(request)),
                event,
                slip.match.pk,
                *result,
                overwrites=slip.overwrites,
                games=slip.games,
            )
            del answer["chosen"]
        answer["table"] = table_of(event, slip.match)
    except Refusal as refusal:
        answer["problem"] = str(refusal)
    return answer
