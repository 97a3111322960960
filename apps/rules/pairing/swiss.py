"""One Swiss round: the bye, fewest rematches, the look-ahead, the leaders, least gaps, then at random."""

from operator import attrgetter
from random import Random

from apps.rules.errors import RulesError, gettext_noop
from apps.rules.field import LOOK_AHEAD_PLAYERS, Contender, Field, Pairing
from apps.rules.pairing.bye import bye_candidates, first_with_fewest_rematches
from apps.rules.pairing.costs import Pair, Round, count_rematches
from apps.rules.pairing.even_field import pair_even_field
from apps.rules.pairing.look_ahead import every_round, keep_playable
from apps.rules.pairing.reasons import explained_round
from apps.rules.pairing.sided import pair_with_sides

# Raise this whenever the same field and seed would give another round.
ENGINE_VERSION = "2"
# Only their rounds are held to the leaders' aim: the first engine did not have it, nor do other tools.
ENGINES_THAT_PAIR_LEADERS = frozenset({"2"})


def pair_round(field: Field, seed: int) -> Pairing:
    if len(field.players) < 2:
        raise RulesError(gettext_noop("A round needs at least two active players."))
    players = sorted(field.players, key=attrgetter("id"))
    if field.has_sides:
        return pair_with_sides(players, seed)
    rng = Random(seed)
    candidates = bye_candidates(players) if len(players) % 2 else []
    rng.shuffle(candidates)

    plain, bye = best_round(players, candidates, rng)
    pairs, changed = plain, None
    if field.rounds_after and len(players) <= LOOK_AHEAD_PLAYERS:
        others = every_round(players, candidates, count_rematches(plain), rng)
        if changed := keep_playable(players, field.rounds_after, (plain, bye), others):
            if changed[1] is not bye:
                plain = pair_without(players, changed[1], rng)
            pairs, bye = changed

    return explained_round(players, (pairs, bye), plain, rng, seed, looked_ahead=bool(changed))


def best_round(
    players: list[Contender], candidates: list[Contender], rng: Random, top_fixed: int = 0
) -> Round:
    """Without the look-ahead. The bye goes to the earliest candidate who leaves the fewest rematches."""
    bye = candidates[0] if candidates else None
    pairs = pair_without(players, bye, rng, top_fixed)
    if len(candidates) > 1 and count_rematches(pairs):
        bye, _ = first_with_fewest_rematches(players, candidates)
        pairs = pair_without(players, bye, rng, top_fixed)
    return pairs, bye


def pair_without(
    players: list[Contender], bye: Contender | None, rng: Random, top_fixed: int = 0
) -> list[Pair]:
    return pair_even_field([player for player in players if player is not bye], rng, top_fixed)
