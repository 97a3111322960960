"""One single-sided Swiss round.

In order: fewest repeats on the same sides, least squared surpluses, fewest rematches, the lot for the bye,
least squared gaps, in a re-pair the most tables kept, then the lot. There is no look-ahead.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from random import Random

from apps.rules.field import Contender, Pairing, Reason, Table
from apps.rules.pairing.bye import bye_candidates
from apps.rules.pairing.costs import Pair, Round, count_rematches, squared_gaps
from apps.rules.pairing.reasons import explain_bye
from apps.rules.pairing.sided_dense import match_every_pair
from apps.rules.pairing.sided_kinds import match_by_kinds
from apps.rules.sides import SideReason, due_first_side

_FEWEST_FOR_KINDS = 32  # below this, every pair is quicker


def pair_with_sides(players: list[Contender], seed: int) -> Pairing:
    rng = Random(seed)
    candidates = bye_candidates(players) if len(players) % 2 else []
    rng.shuffle(candidates)
    places = {player.id: place for place, player in enumerate(candidates)}
    return _as_pairing(players, _best_round(players, places, {}, rng), (), seed, rng)


def re_pair_with_sides(
    players: list[Contender], opponents: Mapping[str, str | None], on_first_side: Collection[str], seed: int
) -> Pairing:
    rng = Random(seed)
    free = {player.id for player in players}
    posted = {a: b for a, b in opponents.items() if a in free and b in free and opponents.get(b) == a}
    candidates = bye_candidates(players) if len(players) % 2 else []
    places = {player.id: int(opponents.get(player.id, "") is not None) for player in candidates}
    posted_sides = {(player, posted[player]) for player in on_first_side if player in posted}
    return _as_pairing(players, _best_round(players, places, posted, rng), posted_sides, seed, rng)


def _best_round(
    players: list[Contender], bye_places: Mapping[str, int], posted: Mapping[str, str], rng: Random
) -> Round:
    seated = len(players) - len(players) % 2
    if seated < max(_FEWEST_FOR_KINDS, 4 * max(len(player.met) for player in players)):
        return match_every_pair(players, bye_places, posted, rng)
    if not bye_places:
        return match_by_kinds(players, (), posted, rng)

    candidates = [player for player in players if player.id in bye_places]
    surpluses = sorted(player.surplus for player in players)
    evened = {surplus: _most_evened(surpluses, surplus) for surplus in {p.surplus for p in candidates}}
    claims = {player.id: (-evened[player.surplus], bye_places[player.id]) for player in candidates}
    best = min(claims.values())
    by_surplus: dict[int, set[str]] = defaultdict(set)
    for player in candidates:
        if claims[player.id] == best:
            by_surplus[player.surplus].add(player.id)
    rounds = [match_by_kinds(players, may_rest, posted, rng) for may_rest in by_surplus.values()]
    rng.shuffle(rounds)
    return min(
        rounds, key=lambda found: (squared_gaps(found[0]), sum(posted.get(a.id) != b.id for a, b in found[0]))
    )


def _most_evened(surpluses: list[int], resting: int) -> int:
    """Without one player: by how much the upper half of the surpluses exceeds the lower."""
    seated = list(surpluses)
    seated.remove(resting)
    return sum(seated[len(seated) // 2 :]) - sum(seated[: len(seated) // 2])


def _as_pairing(
    players: list[Contender], best: Round, posted_sides: Collection[tuple[str, str]], seed: int, rng: Random
) -> Pairing:
    pairs, bye = best
    seated = [_first_side_first(a, b, posted_sides, rng) for a, b in pairs]
    rng.shuffle(seated)
    seated.sort(key=lambda pair: sorted((-pair[0].points, -pair[1].points)))
    return Pairing(
        tables=_numbered(seated),
        bye=bye.id if bye else None,
        bye_reasons=_explain_bye(players, bye) if bye else (),
        notes=(Reason.REMATCH_FOR_SIDES,) if count_rematches(pairs) else (),
        seed=seed,
    )


def _first_side_first(
    a: Contender, b: Contender, posted_sides: Collection[tuple[str, str]], rng: Random
) -> Pair:
    if due := due_first_side(a, b):
        return (a, b) if due.first_side == a.id else (b, a)
    if (a.id, b.id) in posted_sides or (b.id, a.id) in posted_sides:  # posted sides stand
        return (a, b) if (a.id, b.id) in posted_sides else (b, a)
    return (a, b) if rng.getrandbits(1) else (b, a)


def _numbered(seated: list[Pair]) -> tuple[Table, ...]:
    points = sorted(player.points for pair in seated for player in pair)
    by_parity = Counter(zip(points[::2], points[1::2], strict=True))
    tables = []
    for number, (a, b) in enumerate(seated, start=1):
        reasons: tuple[Reason, ...] = ()
        if b.id in a.met:
            due = due_first_side(a, b)
            swaps = due is not None and due.reason is SideReason.SWAPPED
            reasons = (Reason.SIDES_SWAPPED if swaps else Reason.REMATCH_FOR_SIDES,)
        if a.points != b.points:
            gap = min(a.points, b.points), max(a.points, b.points)
            reasons += (Reason.ODD_GROUP if by_parity[gap] > 0 else Reason.EVENS_SIDES,)
            by_parity[gap] -= 1
        tables.append(Table(number, a.id, b.id, reasons, first_side=a.id))
    return tuple(tables)


def _explain_bye(players: list[Contender], bye: Contender) -> tuple[Reason, ...]:
    reasons = explain_bye(players, bye)
    if len({player.surplus for player in bye_candidates(players)}) == 1:
        return reasons
    return tuple(Reason.BYE_EVENS_SIDES if reason is Reason.BYE_BY_LOT else reason for reason in reasons)
