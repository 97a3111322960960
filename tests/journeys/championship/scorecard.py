"""The standings as the floor rules' appendix gives them, worked out with none of the product's code."""

from collections import defaultdict
from math import lcm
from typing import NamedTuple

POINTS = {"a": (3, 1), "b": (1, 3), "draw": (0, 0)}
_BYE = _WIN = 3
_MOST_ROUNDS = 8
# Every rate, and every mean of means of rates, is a whole number of these. Fractions are too slow to search.
_ONE = 100 * _WIN * lcm(*range(1, _MOST_ROUNDS + 1)) ** 3
_LEAST_RATE = _ONE * 33 // 100
_MOST_TRIES = 100_000
_TRIES_A_START = 1000


class Score(NamedTuple):
    points: int
    omwp: int
    oomwp: int

    @property
    def rates(self):
        return self.omwp / _ONE, self.oomwp / _ONE


def scores_of(results, byes):
    """`results` gives "a", "b" or "draw" for each pair of players that met."""
    earned, met = defaultdict(int), defaultdict(list)
    for (a, b), result in results.items():
        for player, opponent, points in zip((a, b), (b, a), POINTS[result], strict=True):
            earned[player] += points
            met[player].append(opponent)

    def among_opponents(values):
        return {player: sum(map(values.get, others)) // len(others) for player, others in met.items()}

    rates = {player: max(_LEAST_RATE, _ONE * earned[player] // (_WIN * len(met[player]))) for player in met}
    omwp = among_opponents(rates)
    oomwp = among_opponents(omwp)
    return {one: Score(earned[one] + _BYE * byes.count(one), omwp[one], oomwp[one]) for one in met}


def ranks_of(scores):
    return {player: 1 + sum(other > own for other in scores.values()) for player, own in scores.items()}


def usual_result(rng):
    return rng.choices(("a", "b", "draw"), (12, 12, 1))[0]


def results_that_tie(results, byes, pairs, places, rng):
    """Results for the last round's `pairs` that leave just two players level on the last of the `places`.

    The pairings are the product's lot, so no fixed results would do. This changes one table at a time,
    and keeps each change that does not widen the gap on the line.
    """

    def gap(last):
        order = sorted(scores_of(results | last, byes).values(), reverse=True)
        above, inside, outside, below = order[places - 2 : places + 2]
        return (inside in (above, below), *(abs(x - y) for x, y in zip(inside, outside, strict=True)))

    for _ in range(_MOST_TRIES // _TRIES_A_START):
        last = {pair: usual_result(rng) for pair in pairs}
        least = gap(last)
        for _ in range(_TRIES_A_START):
            changed = last | {rng.choice(pairs): usual_result(rng)}
            if changed != last and (found := gap(changed)) <= least:
                last, least = changed, found
            if not any(least):
                return last
    raise AssertionError("no results of the last round tie the cut line")
