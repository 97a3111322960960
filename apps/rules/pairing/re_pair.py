"""The smallest re-pair: of the best rounds for the free players, one that changes the fewest opponents."""

from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter
from random import Random

from apps.rules.field import LOOK_AHEAD_PLAYERS, Contender, Field, Pairing
from apps.rules.pairing.bye import bye_candidates
from apps.rules.pairing.costs import Pair, Round, count_rematches, spread_of
from apps.rules.pairing.fewest_moves import keep_most_tables
from apps.rules.pairing.look_ahead import every_round, keep_playable
from apps.rules.pairing.reasons import explain_bye, explained_round
from apps.rules.pairing.sided import re_pair_with_sides
from apps.rules.pairing.swiss import best_round, pair_without


def re_pair_round(
    field: Field,
    opponents: Mapping[str, str | None],
    seed: int,
    fixed: Sequence[tuple[str, str]] = (),
    on_first_side: Collection[str] = (),
) -> Pairing:
    """The round for everyone in `field` who is not at a `fixed` table.

    `opponents` is the round as posted: None is a bye, and a player left out has no seat yet.
    A table that stays keeps the sides that `on_first_side` gave it, where those were left to the lot.
    """
    rng = Random(seed)
    everyone = {player.id: player for player in sorted(field.players, key=attrgetter("id"))}
    staying = {name for table in fixed for name in table}
    free = [player for player in everyone.values() if player.id not in staying]
    if len(free) < 2:
        if not free:
            return Pairing((), seed=seed)
        return Pairing((), free[0].id, explain_bye(free, free[0]), seed=seed)
    if field.has_sides:
        return re_pair_with_sides(free, opponents, on_first_side, seed)

    candidates = bye_candidates(free) if len(free) % 2 else []
    rng.shuffle(candidates)
    holders = {name for name, opponent in opponents.items() if opponent is None}
    candidates.sort(key=lambda player: player.id not in holders)

    # The leaders are those of the whole round, so they may all be at fixed tables.
    top_fixed = max((everyone[name].points for name in staying), default=0)
    afresh = best_round(free, candidates, rng, top_fixed)
    holder_keeps_bye = afresh[1] is not None and afresh[1].id in holders
    may_rest = {player.id for player in candidates if player.id in holders or not holder_keeps_bye}
    plain, bye = keep_most_tables(free, _posted_tables(free, opponents), may_rest, afresh, rng, top_fixed)

    def later_aims(option: Round) -> tuple[bool, tuple[int, int], int]:
        pairs, resting = option
        kept = sum(opponents.get(a.id) == b.id for a, b in pairs)
        return resting is None or resting.id not in holders, spread_of(pairs, top_fixed), -kept

    pairs, changed = plain, None
    if field.rounds_after and len(everyone) <= LOOK_AHEAD_PLAYERS:
        others = sorted(every_round(free, candidates, count_rematches(plain), rng), key=later_aims)
        fixed_pairs = [(everyone[a], everyone[b]) for a, b in fixed]
        changed = keep_playable([*everyone.values()], field.rounds_after, (plain, bye), others, fixed_pairs)
        if changed:
            if changed[1] is not bye:
                plain = pair_without(free, changed[1], rng, top_fixed)
            pairs, bye = changed

    return explained_round(free, (pairs, bye), plain, rng, seed, looked_ahead=bool(changed))


def _posted_tables(free: list[Contender], opponents: Mapping[str, str | None]) -> list[Pair]:
    """Those whose two players are both still free."""
    by_id = {player.id: player for player in free}
    return [
        (player, by_id[other])
        for player in free
        if (other := opponents.get(player.id)) in by_id
        and player.id < other
        and opponents.get(other) == player.id
    ]
