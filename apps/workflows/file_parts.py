"""What both exports take from a stored event."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from apps.events.models import Event
from apps.pairings.marks import unranked_entries
from apps.pairings.models import Game, Seat
from apps.players.selectors import players_of
from apps.rules.play import Bout
from apps.rules.results import MatchResult, Outcome
from apps.rules.results_file import FilePlayer

GamesOfRound = Mapping[tuple[str, int | None], list[Outcome]]  # by the left player and the table

_OUTCOMES = {Seat.A: Outcome.A, Seat.B: Outcome.B, None: Outcome.DRAW}


def file_players(event: Event) -> dict[str, FilePlayer]:
    unranked = unranked_entries(event)
    return {
        str(pk): FilePlayer(str(pk), player.name, player.dropped, pk in unranked)
        for pk, player in players_of(event).items()
    }


def sides_key(event: Event, has_sides: bool) -> str | None:
    """The regulation's, but a cut after double-sided rounds is single-sided."""
    ways = event.profile.sides
    keys = [key for key in (event.regulation.sides, *ways) if key in ways]
    return next((key for key in keys if ways[key].bears_on_pairing or not has_sides), None)


def games_by_side(event: Event) -> dict[int, GamesOfRound]:
    """By round, the games of double-sided matches that were recorded one by one."""
    found: dict[int, dict[tuple[str, int | None], list[Outcome]]] = defaultdict(lambda: defaultdict(list))
    if event.profile.side_names:
        games = Game.objects.filter(
            result__match__round__event=event,
            result__match__seats__position=Seat.A,
            result__match__seats__voided_at=None,
            result__voided_at=None,
            first_side__isnull=False,
        )
        rows = games.order_by("first_side").values_list(
            "result__match__round", "result__match__seats__entry", "result__match__table", "winner"
        )
        for round_id, entry_id, table, winner in rows:
            found[round_id][str(entry_id), table].append(_OUTCOMES[winner])
    return defaultdict(dict, found)


def file_results(bouts: Sequence[Bout], games: GamesOfRound) -> list[MatchResult]:
    """Those that have a result, with the first side as `a`."""
    played = Counter((bout.a, bout.table) for bout in bouts)
    results = []
    for bout in bouts:
        if result := bout.result:
            # A player may play several matches at one table of a queue: their games cannot be told apart.
            own = games.get((bout.a, bout.table), [])
            result = (
                result._replace(games=tuple(own))
                if len(own) == 2 and played[bout.a, bout.table] == 1
                else result
            )
            results.append(result.with_first(bout.first_side))
    return results
