from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request

from apps.api.endpoints import endpoint
from apps.api.views.base import EventView, GivesFile
from apps.events.permissions import Action
from apps.exchange.event_file.container import MEDIA_TYPE
from apps.exchange.event_file.event_export import export_event
from apps.exchange.spreadsheets import MEDIA_TYPES, sheet_download
from apps.rules.rounds import MAX_ROUNDS


class _Download(GivesFile, EventView):
    tag = "events"
    permission_classes = [IsAuthenticated]  # type: ignore[list-item]


class SheetQuerySerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField(
        required=False,
        min_value=1,
        max_value=10 * MAX_ROUNDS,
        help_text="This round alone. Only those who pair get a draft.",
    )


class EventFile(_Download):
    @endpoint("export_event", responses={(200, MEDIA_TYPE): OpenApiTypes.BINARY})
    def post(self, request: Request, slug: str) -> HttpResponse:
        """The whole event as one file, for import_event. The log notes it."""
        event = self.access(Action.MANAGE_EVENT).event
        return export_event(self.caller(), event).response(event)


def sheet_view(sheet: str, kind: str) -> type[EventView]:
    class Sheet(_Download):
        @endpoint(
            f"export_{sheet}_{kind}",
            summary=f"The {sheet} as a spreadsheet (.{kind}), in the language of Accept-Language",
            parameters=[SheetQuerySerializer] if sheet == "pairings" else [],
            responses={(200, MEDIA_TYPES[kind].partition(";")[0]): OpenApiTypes.BINARY},
        )
        def get(self, request: Request, slug: str) -> HttpResponse:
            access = self.access(Action.VIEW_CONSOLE)
            download = sheet_download(access, sheet, kind, self.read_query(SheetQuerySerializer).get("round"))
            return download.response(access.event)

    return Sheet
