from functools import cached_property
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.parsers import CardFileParser
from apps.api.serializers import cards as shapes
from apps.api.serializers.common import list_of
from apps.api.views.base import PAGE, View
from apps.cards import files, importing, services
from apps.cards.access import Shelf
from apps.cards.models import CardPool
from apps.cards.selectors import card_in, search_cards, with_sizes
from apps.decklists import card_edits

TAG = extend_schema(tags=["cards"])


class ShelfView(View):
    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.user)

    def present_pools(self, pools: list[Any]) -> Any:
        return shapes.CardPoolSerializer(pools, many=True, context={"shelf": self.shelf}).data

    def pool_response(self, pool_id: int, status: int = 200) -> Response:
        return Response(
            self.present_pools(list(with_sizes(self.shelf.pools()).filter(pk=pool_id)))[0], status
        )


@TAG
class Pools(ShelfView):
    @extend_schema(
        operation_id="list_card_pools",
        summary="Your card pools, and the publishers'",
        responses=list_of(shapes.CardPoolSerializer, paged=True),
        parameters=[PAGE],
    )
    def get(self, request: Request) -> Response:
        return self.paged(with_sizes(self.shelf.pools()), self.present_pools)

    @extend_schema(
        operation_id="create_card_pool",
        summary="Make an empty pool",
        request=shapes.NewCardPoolSerializer,
        responses={201: shapes.CardPoolSerializer},
    )
    def post(self, request: Request) -> Response:
        caller, given = self.read(shapes.NewCardPoolSerializer)
        owner = self.shelf.owner(given.pop("organization", None))
        return self.pool_response(services.create_pool(caller, owner, **given)["pool"], 201)


@TAG
class Pool(ShelfView):
    @extend_schema(operation_id="get_card_pool", summary="A pool", responses=shapes.CardPoolSerializer)
    def get(self, request: Request, pool_id: int) -> Response:
        return self.pool_response(self.shelf.get(CardPool, pool_id).pk)

    @extend_schema(
        operation_id="change_card_pool",
        summary="Rename a pool, or stop offering it",
        request=shapes.CardPoolChangeSerializer,
        responses=shapes.CardPoolSerializer,
    )
    def patch(self, request: Request, pool_id: int) -> Response:
        pool = self.shelf.to_change(CardPool, pool_id)
        caller, given = self.read(shapes.CardPoolChangeSerializer)
        services.change_pool(caller, pool.organization, pool_id, **given)
        return self.pool_response(pool_id)


@TAG
class Import(ShelfView):
    parser_classes = [CardFileParser]

    @extend_schema(
        operation_id="import_cards",
        summary="Preview or import CSV, Excel or NetrunnerDB's JSON, sent as the body",
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=shapes.CardImportSerializer,
        parameters=[shapes.CardFileChoicesSerializer],
    )
    def post(self, request: Request, pool_id: int) -> Response:
        pool = self.shelf.to_change(CardPool, pool_id)
        given = self.read_query(shapes.CardFileChoicesSerializer)
        choices = files.Choices(
            given.get("encoding"), given.get("sheet"), given.get("has_header"), given.get("column") or None
        )
        file = importing.read_for(pool, self.uploaded, choices)
        shown: dict[str, Any] = {"columns": file.columns, "doubts": file.doubts, "cards": []}
        if given["preview"]:
            plan = importing.plan_import(pool, file)
            shown |= {**plan.counts, "cards": [card for _, card in (*plan.updated, *plan.added)]}
        else:
            shown |= card_edits.store_cards(self.caller(), pool.organization, pool_id, file).subject
        return Response(shapes.CardImportSerializer(shown).data)


@TAG
class Cards(ShelfView):
    @extend_schema(
        operation_id="search_pool_cards",
        summary="A pool's cards",
        responses=list_of(shapes.PoolCardSerializer, paged=True),
        parameters=[
            PAGE,
            OpenApiParameter(
                "q", description="Part of a name, reading or number, in any width, case or kana."
            ),
        ],
    )
    def get(self, request: Request, pool_id: int) -> Response:
        found = search_cards(self.shelf.get(CardPool, pool_id), self.search)
        return self.listed(found, shapes.PoolCardSerializer)

    @extend_schema(
        operation_id="add_pool_card",
        summary="Enter a card, such as a ruler with its limits",
        request=shapes.CardValuesSerializer,
        responses={201: shapes.PoolCardSerializer},
    )
    def post(self, request: Request, pool_id: int) -> Response:
        pool = self.shelf.to_change(CardPool, pool_id)
        caller, given = self.read(shapes.CardValuesSerializer)
        receipt = card_edits.save_card(caller, pool.organization, pool_id, **given)
        return Response(shapes.PoolCardSerializer(card_in(pool, receipt["card"])).data, 201)


@TAG
class Card(ShelfView):
    @extend_schema(
        operation_id="replace_pool_card",
        summary="Replace all of a card",
        request=shapes.CardChangeSerializer,
        responses=shapes.PoolCardSerializer,
    )
    def put(self, request: Request, pool_id: int, card_id: int) -> Response:
        pool = self.shelf.to_change(CardPool, pool_id)
        caller, given = self.read(shapes.CardChangeSerializer)
        receipt = card_edits.save_card(caller, pool.organization, pool_id, card_id, **given)
        return Response(shapes.PoolCardSerializer(card_in(pool, receipt["card"])).data)

    @extend_schema(
        operation_id="remove_pool_card", summary="Take a card out of a pool", responses={204: None}
    )
    def delete(self, request: Request, pool_id: int, card_id: int) -> Response:
        pool = self.shelf.to_change(CardPool, pool_id)
        card_edits.remove_card(self.caller(), pool.organization, pool_id, card_id)
        return Response(status=204)
