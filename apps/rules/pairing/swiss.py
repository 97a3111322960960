"""One Swiss round: the bye, fewest rematches, the look-ahead, least gaps, then the lot."""

from operator import attrgetter
from random import Random

from apps.rules.errors import RulesError, gettext_noop
from apps.rules.field import LOOK_AHEAD_PLAYERS, Contender, Field, Pairing, Reason
from apps.rules.pairing.bye import bye_candidates, first_with_fewest_rematches, with_fewest_byes
from apps.rules.pairing.costs import Pair, count_rematches
from apps.rules.pairing.even_field import pair_even_field
from apps.rules.pairing.look_ahead import keep_playable
from apps.rules.pairing.reasons import explain_bye, number_tables

# Raise this whenever the same field and seed would give another round.
ENGINE_VERSION = "1"


def pair_round(field: Field, seed: int) -> Pairing:
    if len(field.players) < 2:
        raise RulesError(gettext_noop("A round needs at least two active players."))
    rng = Random(seed)
    players = sorted(field.players, key=attrgetter("id"))
    candidates = bye_candidates(players) if len(players) % 2 else []
    rng.shuffle(candidates)

    plain, bye = _best_round(players, candidates, rng)
    pairs, notes = plain, []
    if field.rounds_after and len(players) <= LOOK_AHEAD_PLAYERS:
        changed = keep_playable(players, field.rounds_after, (plain, bye), [*candidates] or [None], rng)
        if changed:
            notes.append(Reason.LOOK_AHEAD)
            if changed[1] is not bye:
                plain = _pair_without(players, changed[1], rng)
            pairs, bye = changed
    if rematches := count_rematches(pairs):
        notes.append(Reason.FORCED_REMATCH)
        if bye and first_with_fewest_rematches(players, with_fewest_byes(players))[1] < rematches:
            notes.append(Reason.HIGHER_BYE_AVOIDS_REMATCH)

    return Pairing(
        tables=number_tables(pairs, plain, rng),
        bye=bye.id if bye else None,
        bye_reasons=explain_bye(players, bye) if bye else (),
        notes=tuple(notes),
        seed=seed,
    )


def _best_round(
    players: list[Contender], candidates: list[Contender], rng: Random
) -> tuple[list[Pair], Contender | None]:
    bye = candidates[0] if candidates else None
    pairs = _pair_without(players, bye, rng)
    if len(candidates) > 1 and count_rematches(pairs):
        bye, _ = first_with_fewest_rematches(players, candidates)
        pairs = _pair_without(players, bye, rng)
    return pairs, bye


def _pair_without(players: list[Contender], bye: Contender | None, rng: Random) -> list[Pair]:
    return pair_even_field([player for player in players if player is not bye], rng)
