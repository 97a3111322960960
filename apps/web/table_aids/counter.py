"""The table counter's page. It holds all that a game needs, so that playing asks nothing of the server."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from apps.events.models import Event
from apps.events.selectors import Access
from apps.infra.errors import Missing, describe
from apps.live.player_status import status_of
from apps.live.snapshot import Snapshot
from apps.players.models import Entry
from apps.players.private_links import private_path
from apps.rules.aids.describe import describe_counter
from apps.rules.errors import RulesError
from apps.rules.match_formats import MATCH_FORMATS, MatchFormat
from apps.web.errors import error_page
from apps.web.player.own_page import player_view
from apps.web.public.access import event_view


@never_cache
@require_safe
@event_view
def event_counter(request: HttpRequest, access: Access) -> HttpResponse:
    """For any two people: at a workshop, or on a tablet that the shop lends."""
    event = access.event
    table = _unpaired_table(event, [gettext("Player 1"), gettext("Player 2")])
    return _page(request, event, table | {"owner": event.slug, "home": reverse("about", args=[event.slug])})


@require_safe
@player_view
def own_counter(request: HttpRequest, entry: Entry) -> HttpResponse:
    event = entry.event
    shape, blanks = status_of(Snapshot.read(event, only=entry.pk), entry.pk)
    home = private_path(event, entry)
    table = _unpaired_table(event, [blanks.name, gettext("Opponent")])
    if seating := shape.seating:
        table |= _games_of(MATCH_FORMATS[seating.match_format]) | {
            "names": [blanks.name, blanks.opponent],
            "match": blanks.match,
            "round": blanks.round if shape.has_rounds else None,
            "number": blanks.table,
            "side": "" if seating.side_chooser else seating.side,
            "has_result": seating.result is not None,
            "may_report": seating.may_report,
        }
    table |= {"owner": f"{event.slug}/{entry.pk}", "home": home, "report_to": f"{home}report/"}
    return _page(request, event, table)


def _unpaired_table(event: Event, names: list[str]) -> dict[str, Any]:
    """The first name is the phone's owner's, whose half is the near one."""
    key = event.stages.values_list("match_format", flat=True).first()
    return _games_of(MATCH_FORMATS.get(key or "", event.profile.match_format)) | {
        "names": names,
        "match": None,
    }


def _games_of(rules: MatchFormat) -> dict[str, Any]:
    return {
        "wins_needed": rules.wins_needed,
        "most_games": rules.most_games,
        "swaps_sides": rules.swaps_sides,
    }


def _page(request: HttpRequest, event: Event, table: dict[str, Any]) -> HttpResponse:
    try:
        counter = describe_counter(event.profile, gettext, is_competitive=event.regulation.is_competitive)
    except RulesError as error:
        return error_page(request, Missing.status, Missing.code, describe(error))
    context = {
        "event": event,
        "counter": counter,
        "table": table,
        "far_seat_first": [(1, table["names"][1]), (0, table["names"][0])],
        "to_set": [gauge for gauge in counter["gauges"] if gauge["start"] is None],
    }
    return render(request, "table_aids/counter.html", context)
