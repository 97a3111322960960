"""Our pairer and our standings against the npm peers, on the same events."""

import statistics
from collections.abc import Callable, Iterator
from functools import cache, partial

from apps.rules.pairing import pair_round
from apps.rules.results_file import ResultsFile
from benchmarks.figure import Figure, in_ms, median_ratio, timed
from benchmarks.peers import NoPeers
from benchmarks.run_context import ROUND, Setting, before_round_nine

PLAYERS = 512
EVENTS = 5


def against_npm(setting: Setting) -> Iterator[Figure]:
    events = _events(setting.size(PLAYERS))
    try:
        their_pairing, their_ranking = npm_pairing_seconds(setting), setting.peers.standings_seconds(events)
    except NoPeers as problem:
        yield Figure("pairing_vs_npm", None, str(problem), at_least=300)
        yield Figure("standings_vs_npm", None, str(problem), at_least=50)
        return
    pairing = [_warm(partial(pair_round, event.next_field(), seed)) for seed, event in enumerate(events)]
    ranking = [_warm(event.standings) for event in events]
    about = f"{setting.size(PLAYERS)} players, round {ROUND}, median of {EVENTS} events"
    yield Figure(
        "pairing_vs_npm",
        median_ratio(their_pairing, pairing),
        f"{in_ms(their_pairing)} tournament-pairings, {in_ms(pairing)} ours; {about}",
        at_least=300,
    )
    yield Figure(
        "standings_vs_npm",
        median_ratio(their_ranking, ranking),
        f"{in_ms(their_ranking)} tournament-organizer, {in_ms(ranking)} ours; {about}",
        at_least=50,
    )


@cache
def npm_pairing_seconds(setting: Setting) -> list[float]:
    fields = [event.next_field() for event in _events(setting.size(PLAYERS))]
    return setting.peers.pairing_seconds(fields, ROUND)


@cache
def _events(players: int) -> list[ResultsFile]:
    return [before_round_nine(players, seed) for seed in range(EVENTS)]


def _warm(work: Callable[[], object]) -> float:
    """One stall of the machine is longer than our whole time, so this is a median of three."""
    return statistics.median(timed(work)[1] for _ in range(3))
