"""Where matches are played, who has a fixed seat, and who has a bye ahead."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.pairings.amendments.manual_pairing import award_bye
from apps.pairings.amendments.table_assignment import fix_seat, plan_tables
from apps.pairings.selectors.rounds import latest_round
from apps.pairings.selectors.seating import awarded_byes_of, table_plan_of
from apps.pairings.selectors.stages import stage_of
from apps.players.selectors import players_of
from apps.web.edit_conflicts import Edit
from apps.web.organizer.access import back, staff_page, staff_view
from apps.web.organizer.amendments.forms import AwardedByeForm, FixedSeatForm, TablePlanForm
from apps.web.writes import caller_of, posted_number, showing_refusal_in


@staff_view(Action.RUN_ROUNDS)
def tables(request: HttpRequest, access: Access) -> HttpResponse:
    event, caller, players = access.event, caller_of(request), players_of(access.event)
    active = [player for player in players.values() if not player.dropped]
    sent = {request.POST.get("form"): request.POST}
    plan = TablePlanForm(sent.get("plan"))
    seat, bye = (
        FixedSeatForm(sent.get("seat"), active, "seat"),
        AwardedByeForm(sent.get("bye"), active, "bye"),
    )
    planning, seating = Edit(plan, event, _plan_of), Edit(seat, event, _fixed_seats_of)
    is_saved = planning.save(lambda values: plan_tables(caller, event, **values)) or seating.save(
        lambda values: fix_seat(caller, event, values["entry"], values["table"])
    )
    if bye.is_valid():
        with showing_refusal_in(bye):
            award_bye(caller, event, *bye.cleaned_data.values())
            is_saved = True
    if is_saved:
        messages.success(request, gettext("Saved."))
        return back(request, access, "tables")
    fixed = sorted((table, players[entry_id]) for entry_id, table in table_plan_of(event).fixed.items())
    stage, round_ = stage_of(event), latest_round(event)
    context = {
        "fixed": fixed,
        "byes": awarded_byes_of(event),
        "round": round_ if round_ and round_.closed_at is None else None,
        "takes_byes": stage.rules.can_be_rearranged and not stage.is_top_cut,
    }
    return staff_page(
        request, access, "organizer/amendments/tables.html", plan=plan, seat=seat, bye=bye, **context
    )


def _plan_of(event: Event) -> dict[str, str]:
    return {"table_ranges": event.table_ranges, "feature_tables": event.feature_tables}


def _fixed_seats_of(event: Event) -> dict[str, int]:
    return {str(entry_id): table for entry_id, table in table_plan_of(event).fixed.items()}


@staff_view(Action.MANAGE_PLAYERS)
@require_POST
def free_seat(request: HttpRequest, access: Access, entry_id: int) -> HttpResponse:
    fix_seat(caller_of(request), access.event, entry_id, None)
    return back(request, access, "tables")


@staff_view(Action.MANAGE_EVENT)
@require_POST
def take_back_bye(request: HttpRequest, access: Access, entry_id: int) -> HttpResponse:
    award_bye(caller_of(request), access.event, entry_id, posted_number(request, "round"), awarded=False)
    return back(request, access, "tables")
