"""Pairs a round and has the checker verify it. Every round is made through here."""

from collections.abc import Collection, Mapping, Sequence

from apps.rules.checker import FaultKind, Verdict, check_draw, check_round
from apps.rules.field import Field, Pairing, Reason
from apps.rules.formats import Format
from apps.rules.pairing import pair_round, re_pair_round
from apps.rules.play import Draw, Play
from apps.rules.sides import with_sides


class CheckFailedError(RuntimeError):
    """The pairer and the checker disagree. That is a bug, and the round must not be used."""


def checked_round(field: Field, seed: int) -> tuple[Pairing, Verdict]:
    pairing = pair_round(field, seed)
    verdict = check_round(field, pairing.tables, [] if pairing.bye is None else [pairing.bye])
    _require_passed(verdict, seed)
    return pairing, verdict


def checked_re_pair(
    field: Field,
    opponents: Mapping[str, str | None],
    seed: int,
    fixed: Sequence[tuple[str, str]],
    on_first_side: Collection[str] = (),
) -> Pairing:
    own = {player.id: opponents[player.id] for player in field.players if player.id in opponents}
    pairing = re_pair_round(field, own, seed, fixed, on_first_side)
    staying = {player for pair in fixed for player in pair}
    free = Field(
        tuple(p for p in field.players if p.id not in staying),
        0 if fixed else field.rounds_after,
        field.has_sides,
    )
    top_fixed = max((p.points for p in field.players if p.id in staying), default=0)
    byes = [] if pairing.bye is None else [pairing.bye]
    faults = check_round(free, pairing.tables, byes, top_fixed=top_fixed).faults
    if fixed and Reason.LOOK_AHEAD in pairing.notes:  # the checker cannot look ahead past fixed tables
        faults = tuple(fault for fault in faults if fault.kind not in (FaultKind.LEADERS, FaultKind.GAPS))
    _require_passed(Verdict(faults), seed)
    return pairing


def checked_pairings(format_: Format, play: Play, seed: int) -> Draw:
    draw = with_sides(play, format_.pair(play, seed), seed)
    _require_passed(check_draw(format_.key, play, draw), seed)
    return draw


def _require_passed(verdict: Verdict, seed: int) -> None:
    if not verdict.passed:
        raise CheckFailedError(f"seed {seed}: " + "; ".join(fault.message for fault in verdict.faults))
