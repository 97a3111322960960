"""Creating, importing and setting up an event."""

from pathlib import PurePath

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from apps.events.permissions import Action
from apps.events.refusals import Stale, refusing_bad_values
from apps.events.selectors import Access, access_to, organization_to_use
from apps.pairings.selectors.rounds import stage_of
from apps.pairings.setup import change_settings, create_event, settings_of
from apps.rules.results_file import MAX_BYTES, parse_results
from apps.web.organizer.access import back, staff_page, staff_view
from apps.web.organizer.event_forms import ImportForm, NewEventForm, SettingsForm
from apps.web.writes import caller_of, posted_number, showing_refusal_in, user_of
from apps.workflows.importing import import_results


@login_required
@never_cache
def new_event(request: HttpRequest) -> HttpResponse:
    form = NewEventForm(request.POST or None)
    if form.is_valid():
        with showing_refusal_in(form):
            values = {name: value for name, value in form.cleaned_data.items() if value not in ("", None)}
            receipt = create_event(caller_of(request), organization_to_use(user_of(request)), values)
            return redirect("console", receipt["slug"])
    return render(request, "organizer/new_event.html", {"form": form})


@login_required
@never_cache
def import_event(request: HttpRequest) -> HttpResponse:
    form = ImportForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with showing_refusal_in(form):
            file, organization = form.cleaned_data["file"], organization_to_use(user_of(request))
            with refusing_bad_values():
                results = parse_results(file.read(MAX_BYTES + 1))
            slug, stem = form.cleaned_data["slug"] or None, PurePath(file.name).stem
            receipt = import_results(caller_of(request), organization, results, slug=slug, fallback_name=stem)
            return redirect("console", receipt["slug"])
    return render(request, "organizer/import_event.html", {"form": form})


@staff_view(Action.MANAGE_EVENT)
def edit_settings(request: HttpRequest, access: Access) -> HttpResponse:
    event = access.event
    form = SettingsForm(request.POST or None, initial=settings_of(event, stage_of(event)))
    revision = posted_number(request, "revision") if form.is_bound else event.notice_revision
    if form.is_valid():
        with showing_refusal_in(form):
            values = {name: form.cleaned_data[name] for name in form.changed_data}
            change_settings(caller_of(request), event, values, revision)
            messages.success(request, gettext("Saved."))
            return back(request, access, "settings")
    if form.has_error("__all__", Stale.code):
        # What was typed stays, beside what the other person saved; saving again is then a choice.
        fresh = access_to(event.slug, request.user).event
        form.show_saved_values(settings_of(fresh, stage_of(fresh)))
        revision = fresh.notice_revision
    return staff_page(request, access, "settings.html", form=form, revision=revision)
