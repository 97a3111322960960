from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers.common import ReasonSerializer, list_of
from apps.api.serializers.events import LogLineSerializer
from apps.api.views.base import PAGE, EventView
from apps.events.models import LogEntry
from apps.events.permissions import Action
from apps.events.selectors import Access, log_of
from apps.workflows.log_text import log_lines
from apps.workflows.undo import offers_among, undo, undone_among

_TAG = extend_schema(tags=["events"])


def _shown(access: Access, entries: list[LogEntry]) -> Any:
    event = access.event
    offers, undone = (
        offers_among(event, access.actions, entries),
        undone_among(event, [e.pk for e in entries]),
    )
    lines = [
        line._asdict()
        | {
            "can_undo": line.id in offers,
            "undo_leaves": offers.get(line.id, ""),
            "is_undone": line.id in undone,
        }
        for line in log_lines(event, entries)
    ]
    return LogLineSerializer(lines, many=True).data


@_TAG
class Log(EventView):
    @extend_schema(
        operation_id="list_log",
        summary="Every write, newest first",
        parameters=[PAGE],
        responses=list_of(LogLineSerializer, paged=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        access = self.access(Action.VIEW_LOG)
        return self.paged(log_of(access.event), lambda rows: _shown(access, rows))


@_TAG
class Undo(EventView):
    @extend_schema(
        operation_id="undo",
        summary="Undo an entry of the log, by new writes",
        description="Answers with the entry that was undone. It takes the right to each of those writes.",
        request=ReasonSerializer,
        responses=LogLineSerializer,
    )
    def post(self, request: Request, slug: str, log_entry_id: int) -> Response:
        access = self.access(Action.VIEW_LOG)
        undo(self.caller_with_reason(), access.event, log_entry_id)
        return Response(_shown(access, [log_of(access.event).get(pk=log_entry_id)])[0])
