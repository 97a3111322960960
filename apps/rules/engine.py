"""The one way to get a round: the pairer's work, passed by the checker."""

from apps.rules.checker import Verdict, check_round
from apps.rules.field import Field, Pairing
from apps.rules.pairing import pair_round


class CheckFailedError(RuntimeError):
    """The pairer and the checker disagree. That is a bug, and the round must not be used."""


def checked_round(field: Field, seed: int) -> tuple[Pairing, Verdict]:
    pairing = pair_round(field, seed)
    verdict = check_round(field, pairing.tables, [] if pairing.bye is None else [pairing.bye])
    if not verdict.passed:
        raise CheckFailedError(f"seed {seed}: " + "; ".join(fault.message for fault in verdict.faults))
    return pairing, verdict
