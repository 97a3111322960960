"""Judges a round against the pairing rules, sharing no logic with the pairer."""

from apps.rules.checker.formats import check_draw
from apps.rules.checker.swiss import check_round
from apps.rules.checker.verdict import Fault, FaultKind, Verdict

__all__ = ["Fault", "FaultKind", "Verdict", "check_draw", "check_round"]
