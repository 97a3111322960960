"""How many tables between two point totals a round can have before its gaps are too wide."""

from collections import Counter

from apps.rules.pairing.costs import Pair, squared_gaps


class GapLimit:
    """For rounds that seat the same points as `pairs`, with gaps no wider in sum."""

    def __init__(self, pairs: list[Pair]) -> None:
        self.allowed = squared_gaps(pairs)
        self.sizes = Counter(sorted(player.points for pair in pairs for player in pair))
        self.known: dict[tuple[int, int], int] = {}

    def most_tables(self, low: int, high: int) -> int:
        if (low, high) not in self.known:
            count = 0
            while self._may_have(count + 1, low, high):
                count += 1
            self.known[low, high] = count
        return self.known[low, high]

    def _may_have(self, count: int, low: int, high: int) -> bool:
        """The other players can do no better than to meet their neighbours by points."""
        gaps = count * (high - low) ** 2
        if gaps > self.allowed or count > min(self.sizes[low], self.sizes[high]):
            return False
        waiting = None
        for points, size in self.sizes.items():
            left = size - count if points in (low, high) else size
            if left and waiting is not None:
                gaps += (points - waiting) ** 2
                left, waiting = left - 1, None
            if left % 2:
                waiting = points
        return gaps <= self.allowed
