"""Deck lists for staff, for their players, and for the public."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import decks as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import PAGE, EventView, PlayerView, View, list_response
from apps.cards.selectors import search_cards
from apps.decklists import services
from apps.decklists.chart import charts_of
from apps.decklists.construction_text import rules_of
from apps.decklists.fixing import has_later_edits
from apps.decklists.formats import choose_format
from apps.decklists.locks import Lock, lock_on
from apps.decklists.models import ListVersion
from apps.decklists.reading import count_problems, read_texts, vetted_texts
from apps.decklists.secrecy import (
    earlier_lists,
    open_lists,
    public_lists,
    require_ended,
    require_out_of_match,
)
from apps.decklists.selectors import (
    choice_of,
    construction_of,
    current_list,
    lists_of,
    pool_of,
    terms_of,
    without_a_list,
)
from apps.events.models import Event
from apps.events.permissions import Action
from apps.players.links import entry_with_token
from apps.players.models import Entry
from apps.players.selectors import listed_entry_in, players_of

STAFF_TAG = extend_schema(tags=["deck lists"])
_PLAYER_TAG = extend_schema(tags=["play"], auth=[])
_MOST_CARDS_FOUND = 20


def _state(event: Event, entry: Entry, *, for_staff: bool) -> dict[str, Any]:
    version, terms, lock = current_list(entry), terms_of(entry), lock_on(event, entry)
    is_hidden = lock is Lock.IN_MATCH and not for_staff  # §5.5.2
    return {
        "lock": lock,
        "version": version and version.number,
        "may_be_published": terms.may_be_published,
        "is_reopened": terms.is_reopened,
        "decks": read_texts(construction_of(event), version.texts) if version and not is_hidden else [],
    }


def _own_response(token: str) -> Response:
    entry = entry_with_token(token)
    return Response(shapes.OwnDeckListSerializer(_state(entry.event, entry, for_staff=False)).data)


def _staff_response(event: Event, player_id: int) -> Response:
    entry = listed_entry_in(event, player_id)
    shown = _state(event, entry, for_staff=True) | {"versions": entry.deck_lists.order_by("-number")}
    return Response(shapes.StaffDeckListSerializer(shown).data)


def _shared(view: View, event: Event, versions: QuerySet[ListVersion]) -> Response:
    construction = construction_of(event)

    def present(page: list[ListVersion]) -> Any:
        players = players_of(event, among=[version.entry_id for version in page])
        shown = [
            {"player": players[one.entry_id], "decks": read_texts(construction, one.texts)} for one in page
        ]
        return shapes.SharedDeckListSerializer(shown, many=True).data

    return view.paged(versions.order_by("entry__number"), present)


def _format_response(event: Event) -> Response:
    choice, rules = choice_of(event), rules_of(event)
    shown = rules._asdict() | {
        "format": choice.card_format_id,
        "pool": choice.pool_id,
        "decks": [kind.key for kind in event.profile.decks.kinds],
        "limits": choice.format_in_force.limits if choice.format_in_force else {},
        "has_later_edits": has_later_edits(choice),
        "version": choice.version,
        "limited": dict(rules.limited),
    }
    return Response(shapes.EventFormatSerializer(shown).data)


@STAFF_TAG
class CardFormat(EventView):
    @extend_schema(
        operation_id="get_event_card_format",
        summary="The event's card format, and what it bans or limits",
        responses=shapes.EventFormatSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        return _format_response(self.access().event)

    @extend_schema(
        operation_id="choose_card_format",
        summary="Choose a format, a pool alone, or neither",
        request=shapes.EventFormatChoiceSerializer,
        responses=shapes.EventFormatSerializer,
    )
    def put(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(shapes.EventFormatChoiceSerializer)
        choose_format(
            caller,
            event,
            given["format"],
            given["pool"],
            takes_edits=given["takes_edits"],
            seen=given.get("seen"),
        )
        return _format_response(event)


@STAFF_TAG
class Lists(EventView):
    @extend_schema(
        operation_id="list_deck_lists",
        summary="Who has handed in a list, and how many problems it has",
        parameters=[PAGE, OpenApiParameter("missing", bool, description="Only those without a list.")],
        responses=list_of(shapes.DeckListStatusSerializer, paged=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        event = self.access(Action.VIEW_DECKS).event
        construction = construction_of(event)

        def present(page: list[Entry]) -> Any:
            players = players_of(event, among=[entry.pk for entry in page])
            versions = {one.entry_id: one for one in lists_of(event).filter(entry__in=page)}
            shown = [
                {
                    "player": players[entry.pk],
                    "version": version and version.number,
                    "problems": count_problems(construction, version.texts) if version else 0,
                }
                for entry in page
                for version in [versions.get(entry.pk)]
            ]
            return shapes.DeckListStatusSerializer(shown, many=True).data

        only_missing = self.flag("missing")
        everyone = Entry.objects.live().filter(event=event).order_by("number")
        return self.paged(without_a_list(event) if only_missing else everyone, present)


@STAFF_TAG
class PlayerList(EventView):
    @extend_schema(
        operation_id="get_deck_list",
        summary="A player's list, with its problems and versions",
        responses=shapes.StaffDeckListSerializer,
    )
    def get(self, request: Request, slug: str, player_id: int) -> Response:
        return _staff_response(self.access(Action.VIEW_DECKS).event, player_id)

    @extend_schema(
        operation_id="enter_deck_list",
        summary="Enter a list from paper",
        description="Past the deadline it needs a reason. A locked list needs the head judge.",
        request=shapes.StaffDeckTextsSerializer,
        responses=shapes.StaffDeckListSerializer,
    )
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.event_with_player(Action.VIEW_DECKS)
        caller, given = self.read(shapes.StaffDeckTextsSerializer)
        services.enter_list(caller, event, player_id, **given)
        return _staff_response(event, player_id)


@STAFF_TAG
class Reopening(EventView):
    @extend_schema(
        operation_id="reopen_deck_list",
        summary="As head judge, allow one corrected list, or lock it again",
        request=shapes.DeckReopeningSerializer,
        responses=shapes.StaffDeckListSerializer,
    )
    def put(self, request: Request, slug: str, player_id: int) -> Response:
        event = self.event_with_player(Action.DECIDE)
        caller, given = self.read(shapes.DeckReopeningSerializer)
        services.reopen_list(caller, event, player_id, **given)
        return _staff_response(event, player_id)


@STAFF_TAG
class PublicLists(EventView):
    @extend_schema(
        operation_id="list_public_deck_lists",
        summary="After the event, the lists of those who agreed",
        parameters=[PAGE],
        responses=list_of(shapes.SharedDeckListSerializer, paged=True),
    )
    def get(self, request: Request, slug: str) -> Response:
        require_ended(event := self.access().event)
        return _shared(self, event, public_lists(event))


@STAFF_TAG
class Charts(EventView):
    @extend_schema(
        operation_id="get_deck_charts",
        summary="After the event, the most played cards, rulers or identities",
        description="Private lists count only where none of them can be worked out.",
        parameters=[
            OpenApiParameter("exact", bool, description="For staff: every list in full, at any time.")
        ],
        responses=list_of(shapes.DeckChartSerializer),
    )
    def get(self, request: Request, slug: str) -> Response:
        is_exact = self.flag("exact")
        event = self.access(Action.VIEW_DECKS if is_exact else None).event
        if not is_exact:
            require_ended(event)
        return list_response(shapes.DeckChartSerializer, charts_of(event, with_secret=is_exact))


@_PLAYER_TAG
class OwnList(PlayerView):
    @extend_schema(
        operation_id="get_own_deck_list",
        summary="The player's own list, except during a match",
        responses=shapes.OwnDeckListSerializer,
    )
    def get(self, request: Request, token: str) -> Response:
        return _own_response(token)

    @extend_schema(
        operation_id="hand_in_deck_list",
        summary="Hand in a list, or a new version",
        description="A list with problems is taken too, and the answer tells them.",
        request=shapes.OwnDeckTextsSerializer,
        responses=shapes.OwnDeckListSerializer,
    )
    def put(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(shapes.OwnDeckTextsSerializer)
        services.hand_in_list(caller, event, **given)
        return _own_response(token)


@_PLAYER_TAG
class Trial(PlayerView):
    @extend_schema(
        operation_id="try_deck_list",
        summary="Check a list without handing it in",
        request=shapes.DeckTextsSerializer,
        responses=list_of(shapes.CheckedDeckSerializer),
    )
    def post(self, request: Request, token: str) -> Response:
        _, event, given = self.act(shapes.DeckTextsSerializer)
        readings = read_texts(construction_of(event), vetted_texts(event.profile.decks, given["texts"]))
        return list_response(shapes.CheckedDeckSerializer, readings)


@_PLAYER_TAG
class Consent(PlayerView):
    @extend_schema(
        operation_id="consent_to_publish_deck_list",
        summary="Agree to publish the list after the event, or take that back",
        request=shapes.DeckConsentSerializer,
        responses=shapes.OwnDeckListSerializer,
    )
    def put(self, request: Request, token: str) -> Response:
        caller, event, given = self.act(shapes.DeckConsentSerializer)
        services.consent_to_publish(caller, event, **given)
        return _own_response(token)


@_PLAYER_TAG
class Earlier(PlayerView):
    @extend_schema(
        operation_id="list_earlier_deck_lists",
        summary="Lists to use again",
        description="Those of the account whose API token is sent. The private link alone gives none.",
        responses=list_of(shapes.EarlierDeckListSerializer),
    )
    def get(self, request: Request, token: str) -> Response:
        entry = entry_with_token(token)
        require_out_of_match(entry.event, entry)
        versions = earlier_lists(entry, self.user_if_any)
        return list_response(shapes.EarlierDeckListSerializer, versions)


@_PLAYER_TAG
class CardSearch(PlayerView):
    @extend_schema(
        operation_id="search_event_cards",
        summary="Find cards in the event's pool",
        parameters=[OpenApiParameter("q", str, description="A part of a name, reading or number.")],
        responses=list_of(shapes.DeckCardMatchSerializer),
    )
    def get(self, request: Request, token: str) -> Response:
        pool = pool_of(entry_with_token(token).event)
        cards = search_cards(pool, self.search)[:_MOST_CARDS_FOUND] if pool else []
        return list_response(shapes.DeckCardMatchSerializer, cards)


@_PLAYER_TAG
class OpenLists(PlayerView):
    @extend_schema(
        operation_id="list_open_deck_lists",
        summary="The other players' lists, where the regulation opens them",
        parameters=[PAGE],
        responses=list_of(shapes.SharedDeckListSerializer, paged=True),
    )
    def get(self, request: Request, token: str) -> Response:
        entry = entry_with_token(token)
        return _shared(self, entry.event, open_lists(entry.event, entry))
