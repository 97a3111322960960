"""Exactly optimal Swiss pairing (§3.2.0, §3.2.1). docs/pairing.md has the method and its proof."""

from apps.rules.pairing.mending import mend_round
from apps.rules.pairing.swiss import ENGINE_VERSION, pair_round

__all__ = ["ENGINE_VERSION", "mend_round", "pair_round"]
