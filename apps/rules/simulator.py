"""Plays made-up Swiss events from a seed, for tests, benchmarks and `torikumi simulate`."""

from dataclasses import dataclass
from random import Random

from apps.rules.engine import checked_round
from apps.rules.field import Field, Table
from apps.rules.match_formats import GameScore, MatchFormat
from apps.rules.pairing import ENGINE_VERSION
from apps.rules.profiles import DEFAULT_PROFILE, GameProfile
from apps.rules.results import GAME_OUTCOMES, MatchResult, Outcome
from apps.rules.results_file import AsPaired, FilePlayer, ResultsFile
from apps.rules.rounds import rounds_after
from apps.rules.scoring import Record, Scoring, add_round
from apps.rules.sides import SideHistory


@dataclass(frozen=True)
class Chances:
    draw: float = 0.05  # for each match
    double_loss: float = 0.0
    walkover: float = 0.0
    drop: float = 0.02  # for each player, after each round


_USUAL_CHANCES = Chances()


def simulate(
    players: int,
    rounds: int,
    seed: int,
    *,
    planned_rounds: int | None = None,
    chances: Chances = _USUAL_CHANCES,
    profile: GameProfile = DEFAULT_PROFILE,
    sides: str | None = None,
) -> ResultsFile:
    rng = Random(seed)
    sides = sides or next(iter(profile.sides), None)
    scoring, match_format = profile.scoring_for(sides), profile.match_formats_for(sides)[0]
    history = SideHistory() if sides and profile.sides[sides].bears_on_pairing else None
    records = {f"P{number:0{len(str(players))}}": Record() for number in range(1, players + 1)}
    active = set(records)
    played: list[list[MatchResult]] = []
    as_paired: list[AsPaired | None] = []
    for number in range(1, rounds + 1):
        field = Field.of(records, active, rounds_after(number, planned_rounds))
        field = history.onto(field) if history else field
        pairing, _ = checked_round(field, rng.getrandbits(48))
        results = [play_table(table, chances, active, rng) for table in pairing.tables]
        if match_format.swaps_sides:
            results = [_by_games(result, match_format, scoring, chances, rng) for result in results]
        if pairing.bye is not None:
            results.append(MatchResult(pairing.bye, None, Outcome.BYE))
        add_round(records, results, scoring)
        if history:
            history.add_results(results)
        played.append(results)
        as_paired.append(AsPaired(field, pairing, ENGINE_VERSION))
        for player in sorted(active):
            if len(active) > 2 and rng.random() < chances.drop:
                active.remove(player)
    return ResultsFile(
        name=f"Simulated event, seed {seed}",
        profile=profile,
        scoring=scoring,
        players=[FilePlayer(player, dropped=player not in active) for player in records],
        rounds=played,
        planned_rounds=planned_rounds,
        sides=sides,
        as_paired=as_paired,
    )


def _by_games(
    result: MatchResult, match_format: MatchFormat, scoring: Scoring, chances: Chances, rng: Random
) -> MatchResult:
    if result.outcome in (Outcome.BYE, Outcome.DOUBLE_LOSS):
        return result
    win = (1 - chances.draw) / 2
    games = tuple(rng.choices(GAME_OUTCOMES, (win, win, chances.draw), k=match_format.most_games))
    score = GameScore(*map(games.count, GAME_OUTCOMES))
    return result._replace(
        outcome=match_format.outcome_of(score), points=match_format.points_of(score, scoring), games=games
    )


def play_table(table: Table, chances: Chances, active: set[str], rng: Random) -> MatchResult:
    if len(active) > 2 and rng.random() < chances.walkover:
        active.remove(table.b)
        return MatchResult(table.a, None, Outcome.BYE, absent=table.b, table=table.number)
    win = (1 - chances.draw - chances.double_loss) / 2
    outcomes = (Outcome.A, Outcome.B, Outcome.DRAW, Outcome.DOUBLE_LOSS)
    (outcome,) = rng.choices(outcomes, (win, win, chances.draw, chances.double_loss))
    return MatchResult(table.a, table.b, outcome, table=table.number)
