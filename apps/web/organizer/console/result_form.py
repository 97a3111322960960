"""The full result form, with what the game adds: who won on which side, and how."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext

from apps.pairings.scores.games import Games, PlayedGame, games_text, parse_games, with_ways
from apps.pairings.selectors.tables import TableView
from apps.pairings.text import way_choices, way_prompts, with_side
from apps.rules.errors import RulesError, gettext_noop
from apps.rules.match_formats import GameScore, MatchFormat
from apps.rules.profiles import GameProfile
from apps.rules.results import Outcome
from apps.web.organizer.forms import ResultForm


class GamesResultForm(ResultForm):
    def __init__(
        self, data: Mapping[str, Any] | None, table: TableView, rules: MatchFormat, profile: GameProfile
    ) -> None:
        super().__init__(data, table, rules)
        self.rules = rules
        if rules.swaps_sides:
            self._ask_by_side(table, profile)
        elif table.a.side:
            wins = [
                gettext("%(name)s wins") % {"name": with_side(profile, side.own.player.label, side.own.side)}
                for side in table.sides
            ]
            outcome: Any = self.fields["outcome"]
            outcome.choices = [*zip("ab", wins, strict=True), *outcome.choices[2:]]
        if table.losses:
            choices: Any = self.fields["outcome"]
            choices.choices = [
                pair for pair in choices.choices if not pair[0] or table.can_take(Outcome(pair[0]))
            ]
        saved = _in_form_order(table, rules)
        for index, prompt in enumerate(way_prompts(profile, rules, table.a.player.label)):
            self.fields[f"way_{index}"] = forms.ChoiceField(
                label=prompt, required=False, choices=way_choices(profile)
            )
            self.initial[f"way_{index}"] = saved[index] if index < len(saved) else ""

    def _ask_by_side(self, table: TableView, profile: GameProfile) -> None:
        """Each game in place of the score, and only those outcomes that name no game."""
        self.fields = {}
        keys = [side.key for side in profile.side_names]
        for index, sides in enumerate((keys, keys[::-1])):
            a, b = (with_side(profile, *seat) for seat in zip(table.names, sides, strict=True))
            self.fields[f"winner_{index}"] = forms.ChoiceField(
                label=f"{a} vs {b}",
                required=False,
                widget=forms.RadioSelect,
                choices=[
                    ("a", gettext("%(name)s wins") % {"name": a}),
                    ("b", gettext("%(name)s wins") % {"name": b}),
                    ("d", gettext("Draw")),
                ],
            )
            self.initial[f"winner_{index}"] = games_text(
                tuple(PlayedGame(game.winner) for game in table.games[index : index + 1])
            )
        self.fields["outcome"] = forms.ChoiceField(
            label=gettext("Or, in place of the games"),
            required=False,
            choices=[
                ("", "–"),
                (Outcome.DRAW.value, gettext("A split, with no games recorded")),
                (Outcome.DOUBLE_LOSS.value, gettext("Both lose")),
            ],
        )
        if table.games or table.score:
            self.initial["outcome"] = ""

    def winner_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith("winner_")]

    def way_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name.startswith("way_")]

    def reported_games(self) -> tuple[Outcome | None, GameScore | None, Games]:
        outcome, score = self.reported()
        winners = [self.cleaned_data[field.name] for field in self.winner_fields()]
        if any(winners) and outcome and "outcome" in self.changed_data:
            return outcome, None, ()
        if any(winners) and not all(winners):
            raise RulesError(gettext_noop("Give both games, and count an unfinished one as drawn."))
        games = parse_games(",".join(filter(None, winners)))
        outcome = None if games else outcome
        ways = [self.cleaned_data[field.name] for field in self.way_fields()]
        return outcome, score, with_ways(self.rules, outcome, score, games, ways)


def _in_form_order(table: TableView, rules: MatchFormat) -> list[str]:
    """The saved ways, one for each of `way_prompts`."""
    if rules.swaps_sides or table.score is None:
        return [game.way for game in table.games]
    ahead = int(table.score.b > table.score.a)
    won, lost = ([game.way for game in table.games if game.winner == seat] for seat in (ahead, 1 - ahead))
    return [*won, *[""] * (rules.wins_needed - len(won)), *lost]
