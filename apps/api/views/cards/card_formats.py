from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.endpoints import endpoint
from apps.api.serializers.cards import card_pools as serializers
from apps.api.views.base import View
from apps.api.views.cards.card_pools import CardLibraryView
from apps.cards import formats
from apps.cards.files import columns_of
from apps.cards.models import CardFormat
from apps.cards.try_list import trial_of
from apps.decklists import format_edits
from apps.rules.profiles import PROFILES


class Formats(CardLibraryView):
    @endpoint("list_card_formats", serializers.CardFormatSerializer, paged=True)
    def get(self, request: Request) -> Response:
        """Your formats, and the publishers'."""
        return self.paged(self.library.formats(), context=self.context)

    @endpoint(
        "create_card_format",
        serializers.CardFormatSerializer,
        body=serializers.NewCardFormatSerializer,
        status=201,
    )
    def post(self, request: Request) -> Response:
        """Make a format, which allows, bans or limits cards."""
        caller, given = self.read()
        owner = self.library.owner(given.pop("organization", None))
        format_id = formats.create_format(caller, owner, **given)["format"]
        return self.respond(self.library.get(CardFormat, format_id), self.context)


class Format(CardLibraryView):
    @endpoint("get_card_format", serializers.CardFormatSerializer)
    def get(self, request: Request, format_id: int) -> Response:
        """A format."""
        return self.respond(self.library.get(CardFormat, format_id), self.context)

    @endpoint(
        "change_card_format", serializers.CardFormatSerializer, body=serializers.CardFormatChangeSerializer
    )
    def patch(self, request: Request, format_id: int) -> Response:
        """Change a format, for the events that use it and have not begun."""
        owner = self.library.to_change(CardFormat, format_id).organization
        caller, given = self.read()
        format_edits.change_format(caller, owner, format_id, **given)
        return self.respond(self.library.get(CardFormat, format_id), self.context)


class Rules(View):
    tag = "cards"

    @endpoint("list_deck_rules", serializers.GameDeckRulesSerializer, many=True)
    def get(self, request: Request) -> Response:
        """Each game's decks, limits and card facts."""
        games = [
            {"game": key, "rules": game.decks, "columns": [column.key for column in columns_of(game.decks)]}
            for key, game in PROFILES.items()
        ]
        return self.respond(games)


class Check(CardLibraryView):
    @endpoint("check_deck_list", serializers.TrialReportSerializer, body=serializers.TrialListSerializer)
    def post(self, request: Request) -> Response:
        """Read and check a list, and keep nothing."""
        given = self.read()[1]
        trial = trial_of(
            self.library,
            given["game"],
            given["text"],
            format_id=given.get("format"),
            pool_id=given.get("pool"),
            kind=given["deck"],
        )
        return self.respond(trial)
