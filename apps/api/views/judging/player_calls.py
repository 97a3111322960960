"""A player calls a judge, appeals, and sees their own penalties."""

from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.rate_limits import CALLS_FROM_A_LINK
from apps.api.endpoints import endpoint
from apps.api.serializers.judging.table_grid import OwnCallSerializer, OwnJudgingSerializer
from apps.api.views.base import PlayerView
from apps.penalties import calls
from apps.penalties.selectors.players import JudgingStatus, judging_status_of
from apps.players.private_links import entry_with_token


def _judging_status(token: str) -> JudgingStatus:
    entry = entry_with_token(token)
    return judging_status_of(entry.event).get(entry.pk, JudgingStatus())


class Judging(PlayerView):
    @endpoint("get_own_judging", OwnJudgingSerializer)
    def get(self, request: Request, token: str) -> Response:
        """The player's penalties, and their table's call."""
        return self.respond(_judging_status(token))


class Call(PlayerView):
    rate = CALLS_FROM_A_LINK

    @endpoint("call_judge", OwnJudgingSerializer, body=OwnCallSerializer)
    def post(self, request: Request, token: str) -> Response:
        """Call a judge to the table."""
        caller, event, given = self.act()
        calls.call_judge(caller, event, given["match"])
        return self.respond(_judging_status(token))


class Withdraw(PlayerView):
    @endpoint("withdraw_call", OwnJudgingSerializer, body=OwnCallSerializer)
    def post(self, request: Request, token: str) -> Response:
        """Take back a call that no judge has claimed."""
        caller, event, given = self.act()
        calls.withdraw_call(caller, event, given["match"])
        return self.respond(_judging_status(token))


class Appeal(PlayerView):
    rate = CALLS_FROM_A_LINK

    @endpoint("appeal_own_ruling", OwnJudgingSerializer, body=OwnCallSerializer)
    def post(self, request: Request, token: str) -> Response:
        """Appeal the table's latest ruling to the head judge."""
        caller, event, given = self.act()
        calls.appeal_own_ruling(caller, event, given["match"])
        return self.respond(_judging_status(token))
