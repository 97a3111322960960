"""Numbers the tables, and says why each unusual one is as it is."""

from collections import Counter
from collections.abc import Iterable
from random import Random

from apps.rules.field import Contender, Pairing, Reason, Table
from apps.rules.pairing.bye import bye_candidates, first_with_fewest_rematches, with_fewest_byes
from apps.rules.pairing.costs import Pair, Round, count_rematches


def explained_round(
    players: list[Contender], chosen: Round, plain: list[Pair], rng: Random, seed: int, *, looked_ahead: bool
) -> Pairing:
    """`plain` is the round without the look-ahead."""
    pairs, bye = chosen
    return Pairing(
        tables=_number_tables(pairs, plain, rng),
        bye=bye.id if bye else None,
        bye_reasons=explain_bye(players, bye) if bye else (),
        notes=_notes(players, pairs, bye, looked_ahead=looked_ahead),
        seed=seed,
    )


def _number_tables(pairs: list[Pair], plain: list[Pair], rng: Random) -> tuple[Table, ...]:
    """Tables from the highest points down."""
    ordered = [
        (b, a) if b.points > a.points or (b.points == a.points and rng.getrandbits(1)) else (a, b)
        for a, b in pairs
    ]
    rng.shuffle(ordered)
    ordered.sort(key=lambda pair: (-pair[0].points, -pair[1].points))

    points = sorted(player.points for pair in pairs for player in pair)
    by_parity = _gaps(zip(points[::2], points[1::2], strict=True))
    without_look_ahead = _gaps((a.points, b.points) for a, b in plain)
    tables = []
    for number, (a, b) in enumerate(ordered, start=1):
        reasons: tuple[Reason, ...] = (Reason.FORCED_REMATCH,) if b.id in a.met else ()
        if a.points != b.points:
            gap = b.points, a.points
            if by_parity[gap] > 0:
                reasons += (Reason.ODD_GROUP,)
            else:
                reasons += (Reason.AVOIDS_REMATCH if without_look_ahead[gap] > 0 else Reason.LOOK_AHEAD,)
            by_parity[gap] -= 1
            without_look_ahead[gap] -= 1
        tables.append(Table(number, a.id, b.id, reasons))
    return tuple(tables)


def explain_bye(players: list[Contender], bye: Contender) -> tuple[Reason, ...]:
    reasons = [Reason.BYE_REPEATED] if bye.byes else []
    someone_is_lower = any(player.points < bye.points for player in players)
    if someone_is_lower:
        reasons.append(Reason.BYE_LOWER_HAD_ONE)
    if len(bye_candidates(players)) > 1:
        reasons.append(Reason.BYE_BY_LOT)
    elif not someone_is_lower:
        reasons.append(Reason.BYE_LOWEST)
    return tuple(reasons)


def _notes(
    players: list[Contender], pairs: list[Pair], bye: Contender | None, *, looked_ahead: bool
) -> tuple[Reason, ...]:
    notes = [Reason.LOOK_AHEAD] if looked_ahead else []
    if rematches := count_rematches(pairs):
        notes.append(Reason.FORCED_REMATCH)
        if bye and first_with_fewest_rematches(players, with_fewest_byes(players))[1] < rematches:
            notes.append(Reason.HIGHER_BYE_AVOIDS_REMATCH)
    return tuple(notes)


def _gaps(points: Iterable[tuple[int, int]]) -> Counter[tuple[int, int]]:
    return Counter((min(pair), max(pair)) for pair in points if pair[0] != pair[1])
