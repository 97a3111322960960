"""The community's results JSON, as a download."""

from django.http import HttpRequest, HttpResponse, JsonResponse

from apps.events.selectors import Access
from apps.exchange.community_export import community_document
from apps.infra.progress import Phase
from apps.web.progress import shows_progress
from apps.web.public.views import public_view


@shows_progress(Phase.WRITING)
@public_view
def community_file(request: HttpRequest, access: Access) -> HttpResponse:
    response = JsonResponse(community_document(access.event), json_dumps_params={"ensure_ascii": False})
    response["Content-Disposition"] = f'attachment; filename="{access.event.slug}-community.json"'
    response["Cache-Control"] = "private, no-cache"
    return response
