"""Settles a drawn knockout match."""

from collections.abc import Mapping
from random import Random

from apps.rules.play import Decider, Slot


def who_advances(slot: Slot, seeds: Mapping[str, int], decider: Decider, seed: int) -> str | None:
    """`seeds` holds the two players. None: both lose, which never settles a final."""
    if decider is Decider.BOTH_OUT and not slot.is_final:
        return None
    players = sorted(seeds, key=seeds.__getitem__)
    return players[0] if decider is Decider.HIGHER_SEED else Random(f"{seed}/{slot}").choice(players)
