"""Points in a match whose every game gives some. Callers are inside the gate."""

from apps.events.models import Event
from apps.pairings.models import Match, Result
from apps.pairings.scores.games import read_games
from apps.pairings.selectors.losses import losses_in
from apps.rules.match_formats import MATCH_FORMATS, GameScore
from apps.rules.match_result import games_awarded


def points_for_games(event: Event, match: Match, score: GameScore | None) -> list[int] | None:
    """Only where the outcome does not give them."""
    rules, scoring = match.round.match_rules, event.regulation.scoring
    if score is None or (points := rules.points_of(score, scoring)) is None:
        return None
    # A score counts a game that both forfeited as drawn, but it is worth a loss.
    both_drawn, _ = rules.points_of(GameScore(0, 0, rules.most_games), scoring) or (0, 0)
    over_a_loss = both_drawn // rules.most_games - scoring.loss // rules.most_games
    lost_by_both = games_awarded(losses_in(match)).drawn
    return [own - min(lost_by_both, score.drawn) * over_a_loss for own in points]


def rescore_games(event: Event) -> None:
    """After a change of scoring. Points that came in a file, with no games, stay."""
    results = Result.objects.filter(
        match__round__event=event,
        match__round__match_format__in=[key for key, rules in MATCH_FORMATS.items() if rules.swaps_sides],
        points__isnull=False,
    )
    for result in results.select_related("match__round").defer("match__round__as_paired"):
        score, _ = read_games(list(result.games.values_list("number", "winner", "way", "first_side")))
        if points := points_for_games(event, result.match, score):
            Result.objects.filter(pk=result.pk).update(points=points)
