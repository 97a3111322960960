from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.selectors import live_tokens, organization_of
from apps.api.endpoints import endpoint
from apps.api.serializers.accounts import (
    IssuedTokenSerializer,
    MeSerializer,
    NewTokenSerializer,
    TokenSerializer,
)
from apps.api.serializers.self_service import HistorySerializer
from apps.api.views.base import View
from apps.installation.organizations import issue_token, revoke_token
from apps.privacy.account_history import entries_of, history_rows


class _AccountView(View):
    tag = "account"


class Me(_AccountView):
    @endpoint("get_me", MeSerializer)
    def get(self, request: Request) -> Response:
        """Whose token this is."""
        me = {"name": self.user.name, "email": self.user.email, "organization": organization_of(self.user)}
        return self.respond(me)


class Tokens(_AccountView):
    @endpoint("list_tokens", TokenSerializer, many=True)
    def get(self, request: Request) -> Response:
        """Your tokens."""
        return self.respond(live_tokens(self.user))

    @endpoint("create_token", IssuedTokenSerializer, body=NewTokenSerializer, status=201)
    def post(self, request: Request) -> Response:
        """Make a token."""
        caller, given = self.read()
        token, secret = issue_token(caller, self.user, given["name"])
        return Response({**TokenSerializer(token).data, "secret": secret}, 201)


class Token(_AccountView):
    @endpoint("revoke_token")
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token."""
        revoke_token(self.caller(), self.user, token_id)
        return Response(status=204)


class History(_AccountView):
    @endpoint("list_history", HistorySerializer, paged=True)
    def get(self, request: Request) -> Response:
        """Your events as a player."""
        return self.paged(entries_of(self.user), history_rows)
