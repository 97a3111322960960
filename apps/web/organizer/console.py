"""The console: the next step, and the round's tables."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts.selectors import organization_of
from apps.events.links import Code
from apps.events.meter import reading_of
from apps.events.models import Event, Revision
from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.pairings.floor import open_floor
from apps.pairings.jobs import meter_key
from apps.pairings.models import PairingJob, Round, Stage
from apps.pairings.selectors.floor import floor_of
from apps.pairings.selectors.hall import hall_of
from apps.pairings.selectors.progress import Progress, Step, progress_of
from apps.pairings.selectors.rounds import active_job, latest_round, round_in, rounds_of
from apps.pairings.selectors.stages import plan_of, stage_of
from apps.pairings.selectors.tables import tables_of
from apps.pairings.selectors.ushering import latecomers_of, seated_without_phones
from apps.pairings.selectors.window import changed_among, tables_among
from apps.pairings.wording import describe_estimate
from apps.penalties.selectors.time import overtime_plan
from apps.players.desk_list import regulars_for, turnout_of
from apps.players.selectors import players_of
from apps.web.addresses import coded_address, coded_path, is_loopback
from apps.web.fragments import nothing_new
from apps.web.organizer.access import WHO_IS_LISTED, staff_page, staff_view
from apps.web.organizer.forms import AddPlayersForm
from apps.web.organizer.picks import Picks, picks_for
from apps.web.organizer.step_buttons import buttons_for
from apps.web.organizer.window import ALL_PLAYERS_UP_TO, Wanted, shown_in, tables_to_show
from apps.web.public.content import STANDINGS
from apps.web.public.query import Query
from apps.web.writes import user_of, whole_number


class Seen(NamedTuple):
    """How far a screen has got, from the part that needs a whole new page to the part that needs a row."""

    page: str
    every_table: str
    hall: str
    results: int | None

    @classmethod
    def now(cls, event: Event, stage: Stage, job: PairingJob | None) -> "Seen":
        page, board = (
            event.revision_of(Revision.PAIRINGS, Revision.STAFF),
            [Revision.ENTRIES, Revision.NOTICE],
        )
        if stage.rules.is_continuous and open_floor(event):
            page, board = "floor", [*board, Revision.PAIRINGS]  # matches start all the time, with no reload
        stuck = "!" if job and job.is_stuck else ""
        return cls(
            stage.format + page + stuck,
            event.revision_of(*board),
            event.revision_of(Revision.HALL, Revision.INBOX),
            event.results_revision,
        )

    @classmethod
    def parse(cls, text: str) -> "Seen":
        page, every_table, hall, results, *_ = [*text.split("|"), "", "", ""]
        return cls(page, every_table, hall, whole_number(results))

    def __str__(self) -> str:
        return "|".join(map(str, self))


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def console(request: HttpRequest, access: Access) -> HttpResponse:
    event = access.event
    if "X-Round" in request.headers:
        return _other_tables(request, access)
    progress = progress_of(event)
    context: dict[str, Any] = _board(access, progress, Wanted.parse(request.GET)) | {
        "form": AddPlayersForm(),
        "rounds": rounds_of(event, with_draft=False),
        "screen": coded_path(event, Code.SCREEN),
    }
    if event.finished_at:
        context["may_repeat"] = organization_of(user_of(request)) == event.organization
        if progress.stage.rules.has_matches:
            context["standings"] = STANDINGS.build(event, Query())
    elif progress.round is None and Action.RUN_DESK in access.actions:
        context["venue"] = coded_address(request, event, Code.VENUE)
        context |= {"is_loopback": is_loopback(request), "has_regulars": bool(regulars_for(event))}
    elif (round_ := context.get("round")) and round_.is_running:
        context["draws_at_time"] = not overtime_plan(event, round_).has_extra_turns
        if Action.RUN_DESK in access.actions:
            context["to_tell"] = seated_without_phones(event, round_)
    return staff_page(request, access, "console.html", **context)


@staff_view(Action.VIEW_CONSOLE, follows=WHO_IS_LISTED)
@require_safe
def past_round(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    event = access.event
    round_ = round_in(event, number, with_draft=False)
    if round_.is_running:
        return redirect("console", event.slug)
    rounds = rounds_of(event, with_draft=False)
    may_correct = Action.RUN_ROUNDS in access.actions and not event.is_called_off
    context = {
        "round": round_,
        "rounds": rounds,
        "picks": picks_for(round_.match_rules, event.profile) if may_correct else None,
    } | tables_to_show(event, round_, Wanted.parse(request.GET))
    template = "parts/tables.html" if "X-Round" in request.headers else "past_round.html"
    return staff_page(request, access, template, corrects=True, **context)


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def changes(request: HttpRequest, access: Access) -> HttpResponse:
    seen, stage = Seen.parse(request.GET.get("seen", "")), stage_of(access.event)
    job, shown = active_job(stage), shown_in(request.GET)
    if seen != Seen.now(access.event, stage, job) or (shown and changed_among(access.event, shown)):
        return patch_since(request, access, seen)
    if job and not job.round_id and not job.is_stuck and (reading := reading_of(meter_key(job.pk))):
        return staff_page(request, access, "parts/pairing_meter.html", reading=reading)
    return nothing_new()


def patch_since(request: HttpRequest, access: Access, seen: Seen, status: int = 200) -> HttpResponse:
    """Brings a console up to date. One result costs one row, whatever the size of the round."""
    progress = progress_of(access.event)
    now = Seen.now(access.event, progress.stage, progress.job)
    if seen.page != now.page:
        return HttpResponseClientRefresh()
    since = seen.results if seen.every_table == now.every_table else None
    board = _board(access, progress, Wanted(), since, shown_in(request.POST or request.GET))
    return staff_page(request, access, "patch.html", status, is_patch=True, **board)


def _other_tables(request: HttpRequest, access: Access) -> HttpResponse:
    """Another window on the round that a screen has. In a newer round a number means another match."""
    event, round_ = access.event, latest_round(access.event)
    if (
        round_ is None
        or round_.pk != whole_number(request.headers["X-Round"])
        or not _may_see(access, round_)
    ):
        return HttpResponseClientRefresh()
    tables = tables_to_show(event, round_, Wanted.parse(request.GET))
    return staff_page(
        request, access, "parts/tables.html", round=round_, picks=_picks(access, round_), **tables
    )


def _picks(access: Access, round_: Round | None) -> Picks | None:
    if round_ and round_.is_running and Action.ENTER_RESULT in access.actions:
        return picks_for(round_.match_rules, access.event.profile)
    return None


def _tables(
    event: Event, round_: Round, wanted: Wanted, since: int | None, shown: dict[int, int] | None
) -> dict[str, Any]:
    if shown is not None:
        tables = tables_among(event, round_, shown if since is None else changed_among(event, shown))
    elif since is not None:
        tables = tables_of(event, round_, changed_since=since)
    else:
        return tables_to_show(event, round_, wanted)
    return {
        "tables": tables,
        "table_count": round_.matches.filter(voided_at=None).exclude(table=None).count(),
    }


def _board(
    access: Access,
    progress: Progress,
    wanted: Wanted,
    since: int | None = None,
    shown: dict[int, int] | None = None,
) -> dict[str, Any]:
    event, stage, round_ = access.event, progress.stage, _round_to_show(access, progress)
    board: dict[str, Any] = {
        "progress": progress,
        "buttons": buttons_for(access, progress),
        "seen": Seen.now(event, stage, progress.job),
    }
    if round_ and round_.is_running:
        board["hall"] = hall_of(event)
        board["latecomers"] = latecomers_of(event) if round_.needs_review else []
    if picks := _picks(access, round_):
        board["picks"] = picks
    if round_ and stage.rules.is_continuous:
        board["floor"] = floor_of(event, round_)
    elif round_:
        board |= {"round": round_} | _tables(event, round_, wanted, since, shown)
        board["done_count"] = board["table_count"] - len(progress.open_tables)
    elif progress.round is None:
        board["players"] = players = list(players_of(event).values())
        board["newest_players"] = players[-ALL_PLAYERS_UP_TO:]
        board["turnout"] = turnout_of(event)
        if progress.step is Step.PAIR and not stage.rules.is_continuous:
            plan = plan_of(event.regulation, stage, progress.cut_ahead, progress.active_players)
            board["estimate"] = describe_estimate(
                plan.estimate(progress.active_players), progress.active_players
            )
    return board


def _round_to_show(access: Access, progress: Progress) -> Round | None:
    if progress.step is Step.RUN_TABLES:
        return progress.round
    if (
        access.event.finished_at
        or progress.job
        or progress.round is None
        or progress.stage.rules.is_continuous
    ):
        return None
    return progress.round if _may_see(access, progress.round) else None


def _may_see(access: Access, round_: Round) -> bool:
    return not round_.is_draft or Action.RUN_ROUNDS in access.actions
