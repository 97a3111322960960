from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers import cards as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import PAGE, View, list_response
from apps.api.views.card_pools import TAG, ShelfView
from apps.cards import formats
from apps.cards.files import columns_of
from apps.cards.models import CardFormat
from apps.cards.trials import trial_of
from apps.decklists import card_edits
from apps.rules.profiles import PROFILES


class _FormatView(ShelfView):
    def present(self, rows: list[Any]) -> Any:
        return shapes.CardFormatSerializer(rows, many=True, context={"shelf": self.shelf}).data

    def format_response(self, format_id: int, status: int = 200) -> Response:
        return Response(self.present([self.shelf.get(CardFormat, format_id)])[0], status)


@TAG
class Formats(_FormatView):
    @extend_schema(
        operation_id="list_card_formats",
        summary="Your formats, and the publishers'",
        responses=list_of(shapes.CardFormatSerializer, paged=True),
        parameters=[PAGE],
    )
    def get(self, request: Request) -> Response:
        return self.paged(self.shelf.formats(), self.present)

    @extend_schema(
        operation_id="create_card_format",
        summary="Make a format, which allows, bans or limits cards",
        request=shapes.NewCardFormatSerializer,
        responses={201: shapes.CardFormatSerializer},
    )
    def post(self, request: Request) -> Response:
        caller, given = self.read(shapes.NewCardFormatSerializer)
        owner = self.shelf.owner(given.pop("organization", None))
        return self.format_response(formats.create_format(caller, owner, **given)["format"], 201)


@TAG
class Format(_FormatView):
    @extend_schema(operation_id="get_card_format", summary="A format", responses=shapes.CardFormatSerializer)
    def get(self, request: Request, format_id: int) -> Response:
        return self.format_response(format_id)

    @extend_schema(
        operation_id="change_card_format",
        summary="Change a format, for the events that use it and have not begun",
        request=shapes.CardFormatChangeSerializer,
        responses=shapes.CardFormatSerializer,
    )
    def patch(self, request: Request, format_id: int) -> Response:
        owner = self.shelf.to_change(CardFormat, format_id).organization
        caller, given = self.read(shapes.CardFormatChangeSerializer)
        card_edits.change_format(caller, owner, format_id, **given)
        return self.format_response(format_id)


@TAG
class Rules(View):
    @extend_schema(
        operation_id="list_deck_rules",
        summary="Each game's decks, limits and card facts",
        responses=list_of(shapes.GameDeckRulesSerializer),
    )
    def get(self, request: Request) -> Response:
        games = [
            {"game": key, "rules": game.decks, "columns": [column.key for column in columns_of(game.decks)]}
            for key, game in PROFILES.items()
        ]
        return list_response(shapes.GameDeckRulesSerializer, games)


@TAG
class Check(ShelfView):
    @extend_schema(
        operation_id="check_deck_list",
        summary="Read and check a list, and keep nothing",
        request=shapes.TrialListSerializer,
        responses=shapes.TrialReportSerializer,
    )
    def post(self, request: Request) -> Response:
        given = self.read(shapes.TrialListSerializer)[1]
        trial = trial_of(
            self.shelf,
            given["game"],
            given["text"],
            format_id=given.get("format"),
            pool_id=given.get("pool"),
            kind=given["deck"],
        )
        return Response(shapes.TrialReportSerializer(trial).data)
