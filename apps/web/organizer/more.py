"""The More tab of the staff pages."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.web.organizer.access import staff_page, staff_view


@staff_view(Action.VIEW_CONSOLE)
@require_safe
def more(request: HttpRequest, access: Access) -> HttpResponse:
    return staff_page(request, access, "organizer/more.html")
