"""The publisher's view of events: applications, event reports and penalties."""

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from apps.accounts.models import Publisher, User
from apps.infra.errors import Missing
from apps.publisher import sanctions, selectors
from apps.publisher.application_text import asked_lines, term_lines, unagreed_lines
from apps.publisher.complaints import complaints_for
from apps.publisher.event_report import event_report_for_publisher, penalty_rows
from apps.publisher.workbooks import download_of
from apps.rules.penalties import Level
from apps.web.publisher.access import office_page, office_view, page_of, saved
from apps.web.publisher.forms import AnswerForm, RevokingForm
from apps.web.writes import caller_of, posted_number, showing_refusal_in, user_of

_WAITING_SHOWN = 50


@office_view
@require_safe
def events(request: HttpRequest, office: Publisher) -> HttpResponse:
    search = request.GET.get("q", "")
    return office_page(
        request,
        office,
        "publisher/events.html",
        "events",
        waiting=selectors.waiting_applications(office)[:_WAITING_SHOWN],
        open_complaints=complaints_for(office, user_of(request)).filter(closed_at=None).count(),
        page=page_of(request, selectors.find_events(office, search)),
        search=search,
        pager_query=urlencode({"q": search}) + "&",
    )


@office_view
def event(request: HttpRequest, office: Publisher, address: str) -> HttpResponse:
    found, given = selectors.event_known_to(office, address), request.POST
    answer = AnswerForm(given if "application" in given else None)
    revoking = RevokingForm(given if "revoke" in given else None, auto_id="revoke_%s")
    if answer.is_valid():
        application = posted_number(request, "application")
        with showing_refusal_in(answer):
            sanctions.answer_application(
                caller_of(request), found, application, agrees="agree" in given, **answer.cleaned_data
            )
            return saved(request, gettext("The organizer can read your answer now."))
    if revoking.is_valid():
        with showing_refusal_in(revoking):
            sanctions.revoke(caller_of(request), found, **revoking.cleaned_data)
            return saved(request, gettext("The organizer can read your answer now."))
    sanction = selectors.sanction_of(found)
    on_staff = Q(memberships__organization=found.organization_id) | Q(staff_roles__event=found)
    with timezone.override(found.zone):
        return office_page(
            request,
            office,
            "publisher/event.html",
            "events",
            shown=found,
            sanction=sanction,
            asked=asked_lines(sanction, sanction.waiting) if sanction.waiting else [],
            agreed=term_lines(sanction.agreed.terms) if sanction.agreed else [],
            unagreed=unagreed_lines(sanction) if sanction.is_unsent or not sanction.waiting else [],
            tables=event_report_for_publisher(sanction),
            staff=User.objects.filter(on_staff).distinct().order_by("id"),
            answer=answer,
            revoking=revoking,
        )


@office_view
@require_safe
def spreadsheet(request: HttpRequest, office: Publisher, address: str) -> HttpResponse:
    found = selectors.event_known_to(office, address)
    if not (tables := event_report_for_publisher(selectors.sanction_of(found), with_matches=True)):
        raise Missing(gettext("The organizer has not submitted the report yet."))
    return download_of(found, tables)


@office_view
@require_safe
def penalties(request: HttpRequest, office: Publisher) -> HttpResponse:
    found, is_grave = selectors.penalties_known_to(office), "grave" in request.GET
    page = page_of(request, found.filter(level__gte=Level.DISQUALIFICATION) if is_grave else found)
    context = {"page": page, "is_grave": is_grave, "pager_query": "grave=&" if is_grave else ""}
    return office_page(
        request,
        office,
        "publisher/penalties.html",
        "penalties",
        rows=penalty_rows(office.game, page),
        **context,
    )
