from typing import Any

from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.common import ReasonSerializer
from apps.api.serializers.events import LogLineSerializer
from apps.api.views.base import EventView
from apps.auditlog.text import log_lines
from apps.auditlog.undo import offers_among, undo, undone_among
from apps.events.models import LogEntry
from apps.events.permissions import Action
from apps.events.selectors import Access, log_of


def _lines(access: Access, entries: list[LogEntry]) -> list[dict[str, Any]]:
    event = access.event
    offers, undone = (
        offers_among(event, access.actions, entries),
        undone_among(event, [e.pk for e in entries]),
    )
    return [
        line._asdict()
        | {
            "can_undo": line.id in offers,
            "undo_leaves": offers.get(line.id, ""),
            "is_undone": line.id in undone,
        }
        for line in log_lines(event, entries)
    ]


class Log(EventView):
    tag = "events"

    @endpoint("list_log", LogLineSerializer, paged=True)
    def get(self, request: Request, slug: str) -> Response:
        """Every write, newest first."""
        access = self.access(Action.VIEW_LOG)
        return self.paged(log_of(access.event), lambda rows: _lines(access, rows))


class Undo(EventView):
    tag = "events"

    @endpoint("undo", LogLineSerializer, body=ReasonSerializer)
    def post(self, request: Request, slug: str, log_entry_id: int) -> Response:
        """Undo an entry of the log, by new writes.

        Answers with the entry that was undone. It takes the right to each of those writes.
        """
        access = self.access(Action.VIEW_LOG)
        undo(self.caller_with_reason(), access.event, log_entry_id)
        return self.respond(_lines(access, [log_of(access.event).get(pk=log_entry_id)])[0])
