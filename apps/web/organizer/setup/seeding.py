from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.pairings.selectors.rounds import has_begun
from apps.pairings.selectors.stages import first_stage, seeds_by_group
from apps.pairings.settings.seeding import set_seeds
from apps.players.selectors import players_of
from apps.web.edit_conflicts import Edit
from apps.web.organizer.access import staff_page, staff_view
from apps.web.organizer.forms import SeedingForm
from apps.web.public.bracket import drawn_bracket
from apps.web.writes import caller_of


@staff_view(Action.MANAGE_EVENT)
def seeding(request: HttpRequest, access: Access) -> HttpResponse:
    event, stage = access.event, first_stage(access.event)
    if has_begun(event) or not stage.uses_seeding or stage.seeding == stage.Seeding.LOT:
        return redirect("console", event.slug)
    players = players_of(event)
    form = SeedingForm(request.POST or None, [player for player in players.values() if not player.dropped])
    edit = Edit(form, event, lambda found: {str(p.id): p.seed for p in players_of(found).values()})
    if edit.save(lambda _: set_seeds(caller_of(request), event, form.seeds(edit.touched))):
        messages.success(request, gettext("Saved."))
        return redirect("seeding", event.slug)
    groups = [[players[entry_id] for entry_id in seeds] for seeds in seeds_by_group(stage)]
    panels = drawn_bracket(event, stage, marked=None) if stage.rules.is_knockout else []
    return staff_page(
        request, access, "organizer/setup/seeding.html", form=form, stage=stage, groups=groups, panels=panels
    )
