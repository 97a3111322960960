"""Who is due a prize (§6.3, §8.11, §10.1.5, §10.1.6)."""

from typing import NamedTuple


class Prize(NamedTuple):
    name: str
    includes_drops: bool
    places: tuple | None = None  # the first and the last; None for taking part
    passes_down: bool = False


def due_by_place(prize, can_have, ranks, lots):
    """Players who share a rank across the prize's edge are due nothing until a lot has ordered them."""
    first, last = prize.places
    due, place = set(), 1
    for rank in sorted(set(ranks.values())):
        level = {name for name in ranks if ranks[name] == rank}
        claim = level & can_have
        drawn = next(([name for name in lot if name in claim] for lot in lots if claim <= set(lot)), None)
        if drawn:
            due |= {name for at, name in enumerate(drawn, place) if first <= at <= last}
        elif first <= place and place + len(claim) - 1 <= last:
            due |= claim
        place += len(claim if prize.passes_down else level)
    return due
