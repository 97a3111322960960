from rest_framework import serializers

from apps.api.serializers.common import IdField, Output, ReasonSerializer
from apps.prizes.models import Prize
from apps.rules.results_file import MAX_PLAYERS


class PrizeTermsSerializer(ReasonSerializer):
    name = serializers.CharField()
    quantity = serializers.IntegerField(required=False, help_text="For a new prize, just enough if left out.")
    each = serializers.IntegerField(required=False, help_text="How many one person gets; 1 if left out.")
    first_place = serializers.IntegerField(required=False, min_value=1)
    last_place = serializers.IntegerField(required=False, min_value=1)
    includes_drops = serializers.BooleanField(required=False, help_text="If left out: true, except by lot.")
    skips_winners = serializers.BooleanField(required=False, help_text="Leaves out winners of earlier lots.")
    passes_down = serializers.BooleanField(
        required=False, help_text="By place: those below move up past a player who cannot get it."
    )


class PrizeChangeSerializer(PrizeTermsSerializer):
    name = serializers.CharField(required=False)
    seen = serializers.CharField(required=False, help_text="The `version` that this changes.")


class NewPrizeSerializer(PrizeTermsSerializer):
    basis = serializers.ChoiceField(Prize.Basis.choices)
    draw = serializers.BooleanField(default=False, help_text="Draws a prize by lot at once.")


class PrizePlayerSerializer(Output):
    id = serializers.IntegerField()
    number = serializers.IntegerField()
    name = serializers.CharField()


class PrizeAwardSerializer(Output):
    player = PrizePlayerSerializer()
    is_due = serializers.BooleanField()
    handed_over = serializers.IntegerField()
    bar = serializers.CharField(
        allow_null=True, help_text="`no_prizes`, `absent`, `dropped` (or disqualified) or `won_another`."
    )
    caution = serializers.CharField(
        allow_null=True, help_text="`staff`, `named_like_staff` or `played_staff`."
    )
    is_passed_over = serializers.BooleanField()
    rank = serializers.IntegerField(allow_null=True)
    group = serializers.IntegerField(allow_null=True)


class PrizeTieSerializer(Output):
    rank = serializers.IntegerField()
    group = serializers.IntegerField(allow_null=True)
    players = PrizePlayerSerializer(many=True)
    places = serializers.IntegerField(help_text="How many of them get the prize.")


class PrizeLotSerializer(Output):
    seed = serializers.IntegerField(allow_null=True, help_text="Null for a physical draw.")
    numbers = serializers.ListField(child=serializers.IntegerField(), help_text="Entry numbers, as drawn.")


class PrizeOfferSerializer(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    basis = serializers.ChoiceField(Prize.Basis.choices)
    each = serializers.IntegerField()
    first_place = serializers.IntegerField(allow_null=True)
    last_place = serializers.IntegerField(allow_null=True)
    includes_drops = serializers.BooleanField()
    skips_winners = serializers.BooleanField()
    passes_down = serializers.BooleanField()


class PrizeSummarySerializer(Output):
    prize = PrizeOfferSerializer()
    quantity = serializers.IntegerField(source="prize.quantity")
    version = serializers.CharField(source="prize.version", help_text="Of its name and terms.")
    handed_over = serializers.IntegerField()
    left = serializers.IntegerField()
    warning = serializers.CharField(help_text="Where there are too few, or empty.")
    is_provisional = serializers.BooleanField(help_text="By place, until the event ends.")
    is_settled = serializers.BooleanField()
    ties = PrizeTieSerializer(many=True)


class PrizeDetailSerializer(PrizeSummarySerializer):
    lot = PrizeLotSerializer(allow_null=True)
    awards = PrizeAwardSerializer(many=True)


class SettlePrizeTieSerializer(ReasonSerializer):
    players = serializers.ListField(child=IdField(), max_length=MAX_PLAYERS)
    drawn_by_hand = serializers.BooleanField(default=False, help_text="Then `players` is the order drawn.")


class NewHandoverSerializer(ReasonSerializer):
    passed_over = serializers.BooleanField(
        default=False, help_text="The next in the lot's order wins instead."
    )


class OwnPrizeSerializer(Output):
    prize = PrizeOfferSerializer()
    is_won = serializers.BooleanField()
    received = serializers.IntegerField()
