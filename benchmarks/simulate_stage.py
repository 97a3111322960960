"""Plays a made-up stage of any format from a seed, for tests and benchmarks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from random import Random

from apps.rules.engine import checked_pairings
from apps.rules.formats import Format
from apps.rules.formats.drawn_knockouts import who_advances
from apps.rules.play import Bout, Draw, Options, Play, Slot
from apps.rules.profiles import DEFAULT_PROFILE
from apps.rules.results import MatchResult, Outcome
from apps.rules.simulator import Chances, play_table


def new_play(players: int | list[str], options: Options) -> Play:
    names = [f"P{number}" for number in range(1, players + 1)] if isinstance(players, int) else players
    seeds = {name: seed for seed, name in enumerate(names, start=1)}
    return Play(seeds, DEFAULT_PROFILE.scoring, DEFAULT_PROFILE.tiebreakers, options)


def simulate_stage(
    format_: Format, play: Play, seed: int, chances: Chances, most_rounds: int
) -> Iterator[tuple[Draw, Play]]:
    """Each draw, and the play once its results are in. In a queue, all tables finish together."""
    rng, clock = Random(seed), count(1)
    while len(play.rounds) < most_rounds and not format_.is_over(play):
        draw = checked_pairings(format_, play, rng.getrandbits(48))
        present, left = set(play.present), dict(play.left)
        bouts = [
            Bout(bye.player, None, MatchResult(bye.player, None, Outcome.BYE), slot=bye.slot)
            for bye in draw.byes
        ]
        for table in draw.tables:
            result, advances = play_table(table, chances, present, rng), None
            if result.absent:
                left[result.absent] = next(clock)
            if format_.is_knockout and result.outcome is Outcome.DRAW:
                seeds = {player: play.seeds[player] for player in (table.a, table.b)}
                advances = who_advances(Slot.parse(table.slot), seeds, play.options.decider, seed)
            bouts.append(
                Bout(
                    table.a,
                    table.b,
                    result,
                    table.number,
                    table.slot,
                    advances,
                    next(clock),
                    first_side=table.first_side,
                )
            )
        left |= {
            player: next(clock) for player in play.seeds if player in present and rng.random() < chances.drop
        }
        play = replace(play, rounds=[*play.rounds, bouts], left=left)
        yield draw, play
