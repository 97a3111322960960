from collections.abc import Collection, Iterable
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.parsers import EntryListParser
from apps.api.serializers import entries as shapes
from apps.api.serializers.common import ReasonSerializer, list_of
from apps.api.views.base import EventView, list_response
from apps.events.models import Event
from apps.events.permissions import Action
from apps.events.refusals import refusing_bad_values
from apps.events.selectors import Access
from apps.pairings import front_desk
from apps.pairings.list_import import import_list
from apps.players import check_in
from apps.players.desk_list import Visitor, regulars_for, visitors_of
from apps.players.entry_lists import Choices, Column, read_entry_list
from apps.players.links import private_path, require_link_open_to, token_of
from apps.players.list_matching import describe_doubt, match_rows
from apps.players.models import Entry, Lottery
from apps.players.names import search_key
from apps.players.numbers import entry_numbers
from apps.players.selectors import listed_entry_in
from apps.players.services import Duplicates
from apps.players.suspensions import desk_flags

_TAG = extend_schema(tags=["desk"])
_VISITORS = list_of(shapes.VisitorSerializer)


def _shown(event: Event, visitors: Iterable[Visitor]) -> Any:
    fixed = dict(Entry.objects.filter(event=event).exclude(fixed_table=None).values_list("id", "fixed_table"))
    numbers = entry_numbers(event)
    suspended, alike = ({entry.pk for entry in entries} for entries in desk_flags(event))
    rows = [
        visitor._asdict()
        | {
            "fixed_table": fixed.get(visitor.id),
            "player_number": numbers.get(visitor.id),
            "suspended": visitor.id in suspended,
            "like_suspended": visitor.id in alike,
        }
        for visitor in visitors
    ]
    return shapes.VisitorSerializer(rows, many=True).data


def _visitors_response(event: Event, among: Collection[int] | None = None, status: int = 200) -> Response:
    visitors = [visitor for visitor in visitors_of(event) if among is None or visitor.id in among]
    return Response({"results": _shown(event, visitors)}, status)


def visitor_response(event: Event, player_id: int) -> Response:
    return Response(_visitors_response(event, [player_id]).data["results"][0])


def _link_response(access: Access, player_id: int) -> Response:
    event, entry = access.event, listed_entry_in(access.event, player_id)
    require_link_open_to(event, entry, access.actions)
    return Response({"token": token_of(event, entry), "path": private_path(event, entry)})


@_TAG
class Desk(EventView):
    @extend_schema(
        operation_id="list_visitors",
        summary="Everyone listed, with a place or without",
        responses=_VISITORS,
        parameters=[OpenApiParameter("q", str, description="Kana, width and case are ignored.")],
    )
    def get(self, request: Request, slug: str) -> Response:
        key = search_key(self.search)
        event = self.access(Action.RUN_DESK).event
        found = [visitor for visitor in visitors_of(event) if visitor.answers_to(key)]
        return Response({"results": _shown(event, found)})


@_TAG
class WalkIns(EventView):
    @extend_schema(
        operation_id="add_walk_in",
        summary="Add a player who is here",
        request=shapes.WalkInSerializer,
        responses={201: _VISITORS},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read(shapes.WalkInSerializer)
        given["duplicates"] = Duplicates(given["duplicates"])
        return _visitors_response(event, front_desk.add_walk_in(caller, event, **given)["entries"], 201)


@_TAG
class Regulars(EventView):
    @extend_schema(
        operation_id="list_regulars",
        summary="Recent players who are not in this event",
        responses=list_of(shapes.RegularSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        people = regulars_for(self.access(Action.RUN_DESK).event)
        return list_response(shapes.RegularSerializer, people)

    @extend_schema(
        operation_id="add_regulars",
        summary="Add regulars who are here",
        request=shapes.RegularsSerializer,
        responses={201: _VISITORS},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read(shapes.RegularsSerializer)
        return _visitors_response(
            event, front_desk.add_regulars(caller, event, given["people"])["entries"], 201
        )


@_TAG
class Fee(EventView):
    @extend_schema(
        operation_id="mark_fee",
        summary="Mark the fee as paid or not",
        request=shapes.FeeSerializer,
        responses=shapes.VisitorSerializer,
    )
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read(shapes.FeeSerializer)
        check_in.mark_fee(caller, event, player_id, **given)
        return visitor_response(event, player_id)


@_TAG
class IdCheck(EventView):
    @extend_schema(
        operation_id="mark_id",
        summary="Mark the ID as seen or not",
        request=shapes.IdCheckSerializer,
        responses=shapes.VisitorSerializer,
    )
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read(shapes.IdCheckSerializer)
        check_in.mark_id(caller, event, player_id, **given)
        return visitor_response(event, player_id)


@_TAG
class LetIn(EventView):
    @extend_schema(
        operation_id="let_in",
        summary="Give a place to someone without one",
        request=ReasonSerializer,
        responses=shapes.VisitorSerializer,
    )
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.RUN_DESK).event
        front_desk.let_in(self.caller_with_reason(), event, player_id)
        return visitor_response(event, player_id)


@_TAG
class Cancel(EventView):
    @extend_schema(
        operation_id="cancel_entry",
        summary="Cancel an entry. The waiting list moves up",
        request=ReasonSerializer,
        responses=shapes.VisitorSerializer,
    )
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.access(Action.RUN_DESK).event
        front_desk.cancel_entry(self.caller_with_reason(), event, player_id)
        return visitor_response(event, player_id)


@_TAG
class Link(EventView):
    @extend_schema(
        operation_id="get_private_link",
        summary="A player's private link",
        description="Once the player has a deck list, only for a role that may see lists.",
        responses=shapes.PrivateLinkSerializer,
    )
    def get(self, request: Request, slug: str, player_id: int) -> Response:
        return _link_response(self.access(Action.RUN_DESK), player_id)

    @extend_schema(
        operation_id="replace_private_link",
        summary="Replace it. The old one stops at once",
        request=ReasonSerializer,
        responses=shapes.PrivateLinkSerializer,
    )
    def post(self, request: Request, slug: str, player_id: int) -> Response:
        access = self.access(Action.RUN_DESK)
        check_in.replace_link(self.caller_with_reason(), access.event, player_id)
        return _link_response(access, player_id)


@_TAG
class SendLinks(EventView):
    @extend_schema(
        operation_id="send_links",
        summary="Email their links to those who have not opened them",
        request=ReasonSerializer,
        responses=shapes.CountSerializer,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_DESK).event
        return Response(check_in.send_links(self.caller_with_reason(), event).subject)


@_TAG
class DrawLottery(EventView):
    @extend_schema(
        operation_id="draw_lottery",
        summary="Draw the lottery, once",
        request=ReasonSerializer,
        responses={201: shapes.LotteryDrawSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        front_desk.draw_lottery(self.caller_with_reason(), event)
        return Response(shapes.LotteryDrawSerializer(Lottery.objects.get(event=event)).data, 201)


@_TAG
class CloseEntry(EventView):
    @extend_schema(
        operation_id="close_entry",
        summary="Close entry",
        request=shapes.CloseEntrySerializer,
        responses=_VISITORS,
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_DESK).event
        caller, given = self.read(shapes.CloseEntrySerializer)
        front_desk.close_entry(caller, event, **given)
        return _visitors_response(event)


@_TAG
class ReopenEntry(EventView):
    @extend_schema(
        operation_id="reopen_entry", summary="Open entry again", request=ReasonSerializer, responses=_VISITORS
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.RUN_DESK).event
        front_desk.reopen_entry(self.caller_with_reason(), event)
        return _visitors_response(event)


@_TAG
class EntryLists(EventView):
    parser_classes = [EntryListParser]

    @extend_schema(
        operation_id="import_entry_list",
        summary="Preview or import an entry list, sent as the body",
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=shapes.ReadListSerializer,
        parameters=[shapes.ListChoicesSerializer],
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_PLAYERS).event
        given = self.read_query(shapes.ListChoicesSerializer)
        has_header = given["header"] == "yes" if "header" in given else None
        columns = [Column(name) for name in given.get("column", ())] or None
        with refusing_bad_values():
            read = read_entry_list(
                self.uploaded, Choices(given.get("encoding"), columns, has_header, given.get("sheet"))
            )
        shown = read._asdict() | {
            "rows": match_rows(event, read.rows),
            "notes": map(describe_doubt, read.doubts),
            "entered": [],
        }
        if not given["preview"]:
            overruled = dict.fromkeys(given.get("enter", ()), True) | dict.fromkeys(
                given.get("skip", ()), False
            )
            shown["entered"] = import_list(self.caller(given.get("reason", "")), event, read.rows, overruled)[
                "entries"
            ]
        return Response(shapes.ReadListSerializer(shown).data)
