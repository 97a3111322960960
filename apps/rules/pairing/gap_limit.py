"""Whether a round can have a table between two point totals without its gaps being too wide."""

from collections import Counter

from apps.rules.pairing.costs import Pair, squared_gaps


class GapLimit:
    """For rounds that seat the same points as `pairs`, with gaps no wider in sum."""

    def __init__(self, pairs: list[Pair]) -> None:
        self.allowed = squared_gaps(pairs)
        self.sizes = Counter(sorted(player.points for pair in pairs for player in pair))

    def allows(self, low: int, high: int) -> bool:
        """The other players can do no better than to meet their neighbours by points."""
        gaps = (high - low) ** 2
        if gaps > self.allowed or not (self.sizes[low] and self.sizes[high]):
            return False
        waiting = None
        for points, size in self.sizes.items():
            left = size - (points in (low, high))
            if left and waiting is not None:
                gaps += (points - waiting) ** 2
                left, waiting = left - 1, None
            if left % 2:
                waiting = points
        return gaps <= self.allowed
