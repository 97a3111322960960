"""The one way to get a round: the pairer's work, passed by the checker."""

from apps.rules.checker import Verdict, check_draw, check_round
from apps.rules.field import Field, Pairing
from apps.rules.formats import Format
from apps.rules.pairing import pair_round
from apps.rules.play import Draw, Play


class CheckFailedError(RuntimeError):
    """The pairer and the checker disagree. That is a bug, and the round must not be used."""


def checked_round(field: Field, seed: int) -> tuple[Pairing, Verdict]:
    pairing = pair_round(field, seed)
    verdict = check_round(field, pairing.tables, [] if pairing.bye is None else [pairing.bye])
    _require_passed(verdict, seed)
    return pairing, verdict


def checked_draw(format_: Format, play: Play, seed: int) -> Draw:
    draw = format_.pair(play, seed)
    _require_passed(check_draw(format_.key, play, draw), seed)
    return draw


def _require_passed(verdict: Verdict, seed: int) -> None:
    if not verdict.passed:
        raise CheckFailedError(f"seed {seed}: " + "; ".join(fault.message for fault in verdict.faults))
