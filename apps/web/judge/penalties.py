"""Giving a penalty, and the event's list of them."""

import json

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from apps.desk.selectors import desk_entries_of
from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.pairings.selectors.losses import losses_in
from apps.penalties import services, unserved_losses
from apps.penalties.models import Penalty
from apps.penalties.selectors import records
from apps.penalties.stale_screens import Seen, current_match, is_open
from apps.penalties.text import describe_effect, describe_remainders
from apps.players.names import search_key
from apps.players.selectors import listed_entry_in
from apps.rules.match_result import games_awarded
from apps.rules.typed_results import parse_result
from apps.web.judge.access import GRID_FOLLOWS, entered_at, judge_page, judge_write, optional_number
from apps.web.judge.table_sheet import SheetPlayer, penalty_form_of, scores_before_a_loss
from apps.web.organizer.access import staff_view
from apps.web.writes import caller_of, posted_number, posted_numbers, whole_number

_ROWS_A_PAGE = 50


@staff_view(Action.VIEW_CONSOLE, follows=GRID_FOLLOWS)
@require_safe
def penalties(request: HttpRequest, access: Access) -> HttpResponse:
    page = Paginator(records.penalties_of(access.event), _ROWS_A_PAGE).get_page(request.GET.get("page"))
    context = penalty_form_of(access.event) | {"page": page, "pending": records.pending_among(access.event)}
    return judge_page(request, access, "judge/penalties.html", **context)


@staff_view(Action.VIEW_CONSOLE, follows=GRID_FOLLOWS)
@require_safe
def find_person(request: HttpRequest, access: Access) -> HttpResponse:
    """Anyone in the hall, at a table or not. With `entry` or `spectator`, what can be entered about them."""
    event, given = access.event, request.GET
    context = penalty_form_of(event) | {
        "chosen_infraction": given.get("infraction", ""),
        "deck_check": whole_number(given.get("check")),
    }
    if "spectator" in given:
        return judge_page(request, access, "judge/person.html", **context)
    if (entry_id := whole_number(given.get("entry"))) is None:
        key = search_key(search := given.get("q", "")[:100])
        found = sorted(
            (v for v in desk_entries_of(event) if v.answers_to(key)), key=lambda entry: entry.sort_key
        )
        return judge_page(
            request,
            access,
            "judge/find.html",
            search=search,
            found=found[:_ROWS_A_PAGE],
            more=len(found) > _ROWS_A_PAGE,
        )
    entry = listed_entry_in(event, entry_id)
    match, repeats = current_match(entry), records.repeat_levels(event).get(entry.pk, {})
    player = SheetPlayer(
        entry.pk, entry.name, json.dumps(repeats), records.records_of(event, [entry.pk])[entry.pk]
    )
    if match and is_open(match):
        seats = match.seats.filter(voided_at=None).order_by("position").select_related("entry")
        context |= {
            "scores": scores_before_a_loss(match.round, games_awarded(losses_in(match))),
            "seated": [seat.entry.name for seat in seats],
        }
    sheet = {"open_match": match.pk if match and is_open(match) else 0}
    return judge_page(
        request, access, "judge/person.html", players=[player], match=match, sheet=sheet, **context
    )


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def people_offline(request: HttpRequest, access: Access) -> HttpResponse:
    """What the grid fetches ahead, so that “Find a person” opens with no network."""
    event = access.event
    repeats = records.repeat_levels(event)
    people = [
        {
            "id": entry.id,
            "label": entry.label,
            "search": f"{search_key(entry.name)} {search_key(entry.reading)} #{entry.number}",
            "repeats": json.dumps(repeats.get(entry.id, {})),
        }
        for entry in sorted(desk_entries_of(event), key=lambda entry: entry.sort_key)
    ]
    context = penalty_form_of(event) | {
        "people": json.dumps(people, ensure_ascii=False),
        "blank": [SheetPlayer("@id@", "@label@", "@repeats@")],
        "sheet": {"open_match": ""},  # the server tells it from the time of the entry
    }
    return judge_page(request, access, "judge/parts/people_offline.html", **context)


@judge_write(anyway=lambda request, access: {"anyway": "1"})
def give(request: HttpRequest, access: Access) -> str:
    event, given = access.event, request.POST
    entry_ids, infraction = posted_numbers(request, "players"), given.get("infraction", "")
    charge = services.Charge(
        infraction,
        optional_number(request, "level"),
        is_ejected="is_ejected" in given,
        minutes_late=optional_number(request, "minutes_late"),
        note=given.get("note", ""),
        timing=Penalty.Timing.NEXT_MATCH if "match_stands" in given else given.get("timing", ""),
        score=parse_result(given["score"])[1] if given.get("score") else None,
        play_moved_on="play_moved_on" in given,
    )
    open_match, last_penalty, round_ = (
        optional_number(request, name) for name in ("open_match", "last_penalty", "round")
    )
    seen = Seen(open_match, last_penalty, round_, entered_at(request), "anyway" in given)
    receipt = services.give_penalty(
        caller_of(request), event, charge, entry_ids, given.get("spectator", ""), seen
    )
    return _confirmation(access, receipt["penalties"])


@judge_write()
def decide(request: HttpRequest, access: Access) -> str:
    caller, penalty_id = caller_of(request), posted_number(request, "penalty")
    if "decline" in request.POST:
        services.decline_penalty(caller, access.event, penalty_id)
        return str(Penalty.Status.DECLINED.label)
    receipt = services.confirm_penalty(caller, access.event, penalty_id, optional_number(request, "level"))
    return _confirmation(access, receipt["penalties"])


@judge_write()
def rescind(request: HttpRequest, access: Access) -> str:
    receipt = services.rescind_penalty(caller_of(request), access.event, posted_number(request, "penalty"))
    for text in describe_remainders(receipt["remainders"]):
        messages.warning(request, text)
    return gettext("The penalty is rescinded.")


@judge_write()
def serve(request: HttpRequest, access: Access) -> str:
    penalty_id = posted_number(request, "penalty")
    unserved_losses.serve_loss(
        caller_of(request), access.event, penalty_id, optional_number(request, "match")
    )
    return _confirmation(access, [penalty_id])


@judge_write()
def waive(request: HttpRequest, access: Access) -> str:
    penalty_id = posted_number(request, "penalty")
    unserved_losses.waive_loss(caller_of(request), access.event, penalty_id)
    return _confirmation(access, [penalty_id])


def _confirmation(access: Access, penalty_ids: list[int]) -> str:
    pending = records.pending_among(access.event)
    given = records.penalties_of(access.event).filter(pk__in=penalty_ids).reverse()
    sentence = gettext("%(name)s: %(level)s. %(effect)s")
    return " ".join(
        (
            sentence % {"name": one.name, "level": one.level_name, "effect": describe_effect(one, pending)}
        ).strip()
        for one in given
    )
