from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.selectors import live_tokens, organization_of
from apps.api.serializers.accounts import (
    IssuedTokenSerializer,
    MeSerializer,
    NewTokenSerializer,
    TokenSerializer,
)
from apps.api.serializers.common import list_of
from apps.api.serializers.play import HistorySerializer
from apps.api.views.base import PAGE, View, list_response
from apps.workflows.history import entries_of, history_rows
from apps.workflows.organizations import issue_token, revoke_token


@extend_schema(tags=["account"])
class Me(View):
    @extend_schema(operation_id="get_me", summary="Whose token this is", responses=MeSerializer)
    def get(self, request: Request) -> Response:
        me = {"name": self.user.name, "email": self.user.email, "organization": organization_of(self.user)}
        return Response(MeSerializer(me).data)


@extend_schema(tags=["account"])
class Tokens(View):
    @extend_schema(operation_id="list_tokens", summary="Your tokens", responses=list_of(TokenSerializer))
    def get(self, request: Request) -> Response:
        return list_response(TokenSerializer, live_tokens(self.user))

    @extend_schema(
        operation_id="create_token",
        summary="Make a token",
        request=NewTokenSerializer,
        responses={201: IssuedTokenSerializer},
    )
    def post(self, request: Request) -> Response:
        caller, given = self.read(NewTokenSerializer)
        token, secret = issue_token(caller, self.user, given["name"])
        return Response({**TokenSerializer(token).data, "secret": secret}, 201)


@extend_schema(tags=["account"])
class Token(View):
    @extend_schema(operation_id="revoke_token", summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        revoke_token(self.caller(), self.user, token_id)
        return Response(status=204)


@extend_schema(tags=["account"])
class History(View):
    @extend_schema(
        operation_id="list_history",
        summary="Your events as a player",
        responses=list_of(HistorySerializer, paged=True),
        parameters=[PAGE],
    )
    def get(self, request: Request) -> Response:
        return self.paged(
            entries_of(self.user), lambda rows: HistorySerializer(history_rows(rows), many=True).data
        )
