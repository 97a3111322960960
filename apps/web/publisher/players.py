"""Player numbers, records, suspensions and bans."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext

from apps.accounts.models import Publisher
from apps.players.models import Registration, Suspension
from apps.reports import discipline, register
from apps.reports.selectors import penalty_known_to
from apps.web.editing import Edit
from apps.web.publisher.access import office_page, office_view, page_of, saved
from apps.web.publisher.forms import BanForm, GivingForm, HolderForm, SuspensionForm
from apps.web.writes import caller_of, posted_number, showing_refusal_in
from apps.workflows.event_report import penalty_rows
from apps.workflows.history import history_rows

_UNNUMBERED_SHOWN = 30


@office_view
def players(request: HttpRequest, office: Publisher) -> HttpResponse:
    form, search = HolderForm(request.POST or None), request.GET.get("q", "").strip()
    if form.is_valid():
        with showing_refusal_in(form):
            issued = register.issue_number(
                caller_of(request), office.organization, office.game, **form.cleaned_data
            )
            return _to_record(
                request, office, issued["registration"], gettext("Tell the player this number.")
            )
    return office_page(
        request,
        office,
        "players.html",
        "players",
        form=form,
        search=search,
        page=page_of(request, register.find_numbers(office, search)),
        pager_query=urlencode({"q": search}) + "&",
        unnumbered=register.find_unnumbered(office, search)[:_UNNUMBERED_SHOWN] if search else [],
    )


@office_view
def record(request: HttpRequest, office: Publisher, number: str) -> HttpResponse:
    held, caller = register.registration_in(office, number), caller_of(request)
    for button, service in {"add": register.number_person, "take_off": register.unnumber_person}.items():
        if button in request.POST:
            service(caller, office.organization, office.game, posted_number(request, button), number)
            return saved(request)
    if "lift" in request.POST:
        return _lift_suspension(request, office)

    def stored(_: object) -> dict[str, str]:
        now = register.registration_in(office, number)
        return {"name": now.name, "reading": now.reading, "email": now.account.email if now.account else ""}

    form, owner = HolderForm(request.POST or None), office.organization
    if Edit(form, owner, stored).save(
        lambda values: register.correct_holder(caller, owner, office.game, number, **values)
    ):
        return saved(request)
    return _record_page(
        request,
        office,
        register.record_of_number(office, held),
        form=form,
        holders=held.people.select_related("organization").order_by("id"),
        namesakes=register.find_unnumbered(office, held.name)[:_UNNUMBERED_SHOWN],
    )


@office_view
def person(request: HttpRequest, office: Publisher, person_id: int) -> HttpResponse:
    found = register.record_of_person(office, register.person_known_to(office, person_id))
    if found.registration:
        return redirect("office-record", office.game, found.registration.number)
    form = GivingForm(request.POST or None)
    if form.is_valid():
        with showing_refusal_in(form):
            given = register.number_person(
                caller_of(request), office.organization, office.game, person_id, **form.cleaned_data
            )
            return _to_record(request, office, given["registration"], gettext("Tell the player this number."))
    return _record_page(request, office, found, form=form)


@office_view
def suspend(
    request: HttpRequest, office: Publisher, number: str = "", penalty_id: int | None = None
) -> HttpResponse:
    grounds, account = "", None
    if penalty_id is None:
        found = register.record_of_number(office, register.registration_in(office, number))
    else:
        penalty = penalty_known_to(office, penalty_id)
        found, account = register.record_of_person(office, penalty.person), discipline.account_behind(penalty)
        grounds = (
            f"{penalty.event.date} {penalty.event.name}: {penalty.level_name} ({penalty.infraction_name})"
        )
    is_tied = found.registration and found.registration.account_id
    form = SuspensionForm(request.POST or None, office, grounds, None if is_tied else account)
    if form.is_valid():
        with showing_refusal_in(form):
            done = discipline.suspend(
                caller_of(request),
                office.organization,
                office.game,
                number=number,
                penalty=penalty_id,
                **form.cleaned_data,
            )
            return _to_record(request, office, done["registration"], gettext("The suspension is in force."))
    rows = penalty_rows(office.game, found.penalties[: register.RECORD_LENGTH])
    return office_page(request, office, "suspend.html", "suspensions", record=found, rows=rows, form=form)


@office_view
def suspensions(request: HttpRequest, office: Publisher) -> HttpResponse:
    if "lift" in request.POST:
        return _lift_suspension(request, office)
    found, has_past = register.suspensions_of(office), "past" in request.GET
    page = page_of(request, found if has_past else found.filter(pk__in=Suspension.objects.in_force()))
    context = {"page": page, "has_past": has_past, "pager_query": "past=&" if has_past else ""}
    return office_page(request, office, "suspensions.html", "suspensions", **context)


@office_view
def bans(request: HttpRequest, office: Publisher) -> HttpResponse:
    if "lift" in request.POST:
        discipline.lift_ban(
            caller_of(request), office.organization, office.game, posted_number(request, "lift")
        )
        return saved(request, gettext("It is lifted."))
    form = BanForm(request.POST or None, office, request.GET.dict())
    if form.is_valid():
        with showing_refusal_in(form):
            discipline.ban(caller_of(request), office.organization, office.game, **form.cleaned_data)
            messages.success(request, gettext("The ban is in force."))
            return redirect(request.path)
    page = page_of(request, discipline.bans_of(office))
    return office_page(request, office, "bans.html", "suspensions", form=form, page=page)


def _lift_suspension(request: HttpRequest, office: Publisher) -> HttpResponse:
    discipline.lift_suspension(
        caller_of(request), office.organization, office.game, posted_number(request, "lift")
    )
    return saved(request, gettext("It is lifted."))


def _to_record(request: HttpRequest, office: Publisher, registration_id: int, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("office-record", office.game, Registration.objects.get(pk=registration_id).number)


def _record_page(
    request: HttpRequest, office: Publisher, found: register.Record, **context: object
) -> HttpResponse:
    rows = penalty_rows(office.game, found.penalties[: register.RECORD_LENGTH])
    played = history_rows(list(found.entries[: register.RECORD_LENGTH]))
    return office_page(
        request, office, "record.html", "players", record=found, rows=rows, played=played, **context
    )
