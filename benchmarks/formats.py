"""How each format's cost grows from 512 players to 5,120, against how its number of matches grows."""

import statistics
from collections.abc import Iterator

from apps.rules.formats import FORMATS, Format
from apps.rules.plans import deal_into_groups
from apps.rules.play import Options
from apps.rules.rounds import MAX_ROUNDS, recommended_rounds
from apps.rules.simulator import Chances
from benchmarks.figure import Figure, timed
from benchmarks.simulate_stage import new_play, simulate_stage

SIZES = 512, 5120
RUNS = 3
CASUAL_ROUNDS = 8
GROUP_SIZES = {"round_robin": 8}
NOTHING_TO_PAIR = ("free_play", "none")


def format_growth() -> Iterator[Figure]:
    for format_ in (found for key, found in FORMATS.items() if key not in NOTHING_TO_PAIR):
        runs = [[_seconds_a_match(format_, size, seed) for size in SIZES] for seed in range(RUNS)]
        small, large = (statistics.median(of_size) * 1e6 for of_size in zip(*runs, strict=True))
        detail = f"{small:.0f} µs a match at {SIZES[0]} players, {large:.0f} µs at {SIZES[1]}"
        growth = statistics.median(at_large / at_small for at_small, at_large in runs)
        yield Figure(f"growth_{format_.key}", growth, detail, at_most=2.5)


def _seconds_a_match(format_: Format, players: int, seed: int) -> float:
    """Small events are played several times, so that a short stall of the machine cannot decide the ratio."""
    seeds = range(seed * 100, seed * 100 + max(1, SIZES[1] // players // 2))
    matches, seconds = timed(lambda: sum(_play_out(format_, players, each) for each in seeds))
    return seconds / matches


def _play_out(format_: Format, players: int, seed: int) -> int:
    """Pairs and checks every round, and ranks the end. Gives the number of matches."""
    rounds = recommended_rounds(players) if format_.recommends_rounds else MAX_ROUNDS
    if not format_.eliminates and not format_.can_qualify:
        rounds = CASUAL_ROUNDS
    options = Options(planned_rounds=rounds, places_played=4, tables=players // 4, streak_cap=3)
    names = [f"P{number}" for number in range(players)]
    matches = 0
    for group in deal_into_groups(names, players // GROUP_SIZES.get(format_.key, players)):
        play = new_play(group, options)
        for draw, after in simulate_stage(format_, play, seed, Chances(draw=0.05, drop=0.005), rounds):
            matches, play = matches + len(draw.tables), after
        format_.standings(play)
    return matches
