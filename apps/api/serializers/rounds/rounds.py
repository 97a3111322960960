from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext
from rest_framework import serializers

from apps.api.serializers.common import Input, Output, ReasonSerializer, StaffFlagField
from apps.api.serializers.players import PlayerSerializer
from apps.pairings.models import Match, PairingJob
from apps.pairings.scores.games import Games, PlayedGame
from apps.rules.field import Reason
from apps.rules.match_formats import GameScore
from apps.rules.play import Purpose
from apps.rules.results import Outcome

OUTCOMES = [outcome.value for outcome in Outcome]
REPORTED_OUTCOMES = [outcome for outcome in OUTCOMES if outcome != Outcome.BYE]
MATCH_KINDS = Match.Kind.values
PURPOSES = [purpose.value for purpose in Purpose]
REASONS = [reason.value for reason in Reason]


class GamesSerializer(Input):
    a = serializers.IntegerField(min_value=0, max_value=99)
    b = serializers.IntegerField(min_value=0, max_value=99)
    drawn = serializers.IntegerField(min_value=0, max_value=99, default=0)


class WinnerField(serializers.CharField):
    """A seat by its letter, or `draw`."""

    _SEATS = {"a": 0, "b": 1, "draw": None}

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if (word := super().run_validation(data)) not in self._SEATS:
            raise serializers.ValidationError(gettext("Give “a”, “b” or “draw”."))
        return self._SEATS[word]

    def get_attribute(self, instance: Any) -> str:
        return next(word for word, seat in self._SEATS.items() if seat == instance.winner)


class PlayedGameSerializer(Input):
    winner = WinnerField(help_text="`a`, `b` or `draw`.")
    way = serializers.CharField(
        default="", allow_blank=True, max_length=32, help_text="How it was won, such as `flatline`."
    )


def played_field(**options: Any) -> Any:
    about = "Game by game. In a double-sided match, first the one in which `a` has the first side (`corp`)."
    return PlayedGameSerializer(many=True, help_text=about, **options)


class SeatSerializer(Output):
    player = serializers.IntegerField(source="player.id")
    name = serializers.CharField(source="player.name")
    points_won = serializers.IntegerField(allow_null=True)
    side = serializers.CharField(help_text="Such as `corp`. Empty where the match has no sides.")
    chooses_side = serializers.BooleanField(help_text="The higher seed in the cut, who has yet to.")


class MatchSerializer(Output):
    id = serializers.IntegerField()
    round = serializers.IntegerField(source="round_number")
    table = serializers.IntegerField(allow_null=True)
    kind = serializers.ChoiceField(MATCH_KINDS)
    version = serializers.IntegerField(help_text="Send it back with a result.")
    a = SeatSerializer()
    b = SeatSerializer(allow_null=True)
    result = serializers.ChoiceField(OUTCOMES, source="outcome", allow_null=True)
    games = GamesSerializer(source="score", allow_null=True)
    played = played_field(source="games")
    advances = serializers.IntegerField(
        allow_null=True, help_text="In a drawn knockout match: 0 for `a`, 1 for `b`."
    )
    has_ended = serializers.BooleanField(help_text="At a casual event, a match can end without a result.")
    group = serializers.IntegerField(allow_null=True)
    slot = serializers.CharField(help_text="Its box in the bracket, or empty.")
    reasons = serializers.ListField(child=serializers.ChoiceField(REASONS))
    explanation = serializers.CharField()
    is_featured = serializers.BooleanField(help_text="It is at one of the event's `feature_tables`.")


class PairedSeatSerializer(SeatSerializer):
    points_before = serializers.IntegerField(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)


class PairedMatchSerializer(MatchSerializer):
    a = PairedSeatSerializer()
    b = PairedSeatSerializer(allow_null=True)
    is_locked = StaffFlagField("No re-pair or change by hand touches it.")


class RoundSummarySerializer(Output):
    id = serializers.IntegerField(help_text="Tells one draft of a round from the next.")
    number = serializers.IntegerField()
    stage = serializers.IntegerField(source="stage.number")
    purpose = serializers.ChoiceField(PURPOSES)
    state = serializers.ChoiceField(["draft", "running", "closed"])
    match_format = serializers.CharField()
    minutes = serializers.IntegerField()
    seed = serializers.IntegerField(allow_null=True)
    notes = serializers.ListField(child=serializers.ChoiceField(REASONS))
    published_at = serializers.DateTimeField(allow_null=True)
    needs_review = StaffFlagField("Players or results have changed since it was paired: see `repair/`.")


class RoundSerializer(RoundSummarySerializer):
    matches = PairedMatchSerializer(many=True)


class PlayerRecordSerializer(PlayerSerializer):
    matches = MatchSerializer(many=True)


class JobSerializer(Output):
    id = serializers.IntegerField()
    round = serializers.IntegerField(source="round_number")
    status = serializers.ChoiceField(PairingJob.Status.values)
    stuck = serializers.BooleanField(source="is_stuck", help_text="Ask for the round again to retry it.")


class PairSerializer(ReasonSerializer):
    number = serializers.IntegerField(required=False, help_text="The round that you expect to be next.")
    publish = serializers.BooleanField(
        default=False, help_text="Publish it at once, with no draft to review."
    )
    extra = serializers.BooleanField(default=False, help_text="Go one round past the planned number.")
    purpose = serializers.ChoiceField(
        PURPOSES,
        default=Purpose.REGULAR.value,
        help_text="`level` pairs those level on `level_points`; `tie`, those tied on the cut's line.",
    )
    level_points = serializers.ListField(
        child=serializers.IntegerField(min_value=0), required=False, max_length=1000
    )


class DraftSerializer(ReasonSerializer):
    id = serializers.IntegerField(required=False, help_text="The round as you saw it.")


class ClearResultSerializer(ReasonSerializer):
    version = serializers.IntegerField(
        default=0, help_text="The match's version as you saw it. A table that never had a result has 0."
    )


class OutcomeSerializer(Input):
    result = serializers.ChoiceField(
        REPORTED_OUTCOMES, required=False, help_text="May be left out if `games` or `played` is given."
    )
    games = GamesSerializer(required=False, allow_null=True)
    played = played_field(required=False, max_length=9)


class ResultSerializer(ClearResultSerializer, OutcomeSerializer):
    pass


def score_in(given: Mapping[str, Any]) -> GameScore | None:
    return GameScore(**given["games"]) if given.get("games") else None


def result_in(given: Mapping[str, Any]) -> tuple[Outcome | None, GameScore | None]:
    outcome = Outcome(given["result"]) if "result" in given else None
    return outcome, score_in(given)


def games_in(given: Mapping[str, Any]) -> Games:
    return tuple(PlayedGame(**game) for game in given.get("played", ()))
