"""Plays made-up Swiss events from a seed, for tests, benchmarks and `torikumi simulate`."""

from dataclasses import dataclass
from random import Random

from apps.rules.engine import checked_round
from apps.rules.field import Field, Table
from apps.rules.pairing import ENGINE_VERSION
from apps.rules.profiles import DEFAULT_PROFILE, GameProfile
from apps.rules.results import MatchResult, Outcome
from apps.rules.results_file import AsPaired, FilePlayer, ResultsFile
from apps.rules.rounds import rounds_after
from apps.rules.scoring import Record, add_round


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
) -> ResultsFile:
    rng = Random(seed)
    records = {f"P{number:0{len(str(players))}}": Record() for number in range(1, players + 1)}
    active = set(records)
    played: list[list[MatchResult]] = []
    as_paired: list[AsPaired | None] = []
    for number in range(1, rounds + 1):
        field = Field.of(records, active, rounds_after(number, planned_rounds))
        pairing, _ = checked_round(field, rng.getrandbits(48))
        results = [play_table(table, chances, active, rng) for table in pairing.tables]
        if pairing.bye is not None:
            results.append(MatchResult(pairing.bye, None, Outcome.BYE))
        add_round(records, results, profile.scoring)
        played.append(results)
        as_paired.append(AsPaired(field, pairing, ENGINE_VERSION))
        for player in sorted(active):
            if len(active) > 2 and rng.random() < chances.drop:
                active.remove(player)
    return ResultsFile(
        name=f"Simulated event, seed {seed}",
        profile=profile,
        scoring=profile.scoring,
        players=[FilePlayer(player, dropped=player not in active) for player in records],
        rounds=played,
        planned_rounds=planned_rounds,
        sides=next(iter(profile.sides), None),
        as_paired=as_paired,
    )


def play_table(table: Table, chances: Chances, active: set[str], rng: Random) -> MatchResult:
    if len(active) > 2 and rng.random() < chances.walkover:
        active.remove(table.b)
        return MatchResult(table.a, None, Outcome.BYE, absent=table.b, table=table.number)
    win = (1 - chances.draw - chances.double_loss) / 2
    outcomes = (Outcome.A, Outcome.B, Outcome.DRAW, Outcome.DOUBLE_LOSS)
    (outcome,) = rng.choices(outcomes, (win, win, chances.draw, chances.double_loss))
    return MatchResult(table.a, table.b, outcome, table=table.number)
