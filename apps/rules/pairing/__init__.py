"""Exactly optimal Swiss pairing (§3.2.0, §3.2.1). docs/development/pairing.md has the method and proof."""

from apps.rules.pairing.re_pair import re_pair_round
from apps.rules.pairing.swiss import ENGINE_VERSION, ENGINES_THAT_PAIR_LEADERS, pair_round

__all__ = ["ENGINES_THAT_PAIR_LEADERS", "ENGINE_VERSION", "pair_round", "re_pair_round"]
