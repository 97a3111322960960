"""Sends the players through a fixed bracket, as far as the results reach."""

from collections.abc import Iterator
from itertools import pairwise

from apps.rules.formats.base import Box, BoxSeat
from apps.rules.formats.bracket_shapes import Feed, Node, seeds_by_line
from apps.rules.play import Play

_PENDING = ""  # in a seat: someone may still come. None: nobody will.


def levels_of(nodes: tuple[Node, ...]) -> Iterator[list[Node]]:
    """The matches of each round of each side, after those that feed them."""
    starts = [index for index, node in enumerate(nodes) if node.slot.position == 0]
    return (list(nodes[start:end]) for start, end in pairwise([*starts, len(nodes)]))


class Walk:
    """It runs for every round, so it keeps two flat lists and builds boxes only when asked."""

    def __init__(self, play: Play, nodes: tuple[Node, ...], size: int, lives: int | None) -> None:
        self.play, self.nodes, self.lives = play, nodes, lives
        self.bouts = {bout.slot: bout for bout in play.bouts() if bout.b is not None}
        self.losses: dict[str, int] = {}
        by_seed = {seed: player for player, seed in play.seeds.items()}
        # Indexed by Feed.seat: the lines, and then each match's winner and loser.
        self.seats = list(
            map(by_seed.get, range(1, size + 1) if play.options.by_hand else seeds_by_line(size))
        )
        self.ready: list[Node] = []
        self.refed: dict[Node, list[Feed]] = {}
        seats = self.seats
        for level in levels_of(nodes):
            self._follow_matches(level)
            for node in level:
                first, second = self.refed.get(node, node.feeds)
                a, b = seats[first.seat], seats[second.seat]
                if a and b:
                    seats += self._settle(node, a, b)
                elif _PENDING in (a, b):
                    seats += (_PENDING, _PENDING)
                else:
                    seats += (a or b, None)

    def players_in(self, node: Node) -> list[str]:
        return [player for feed in self.refed.get(node, node.feeds) if (player := self.seats[feed.seat])]

    def winner_of(self, node: Node) -> str | None:
        return self.seats[node.winner_seat] or None

    def places(self) -> dict[str, float]:
        """The worst place that each player can still get; half a place better while that is open."""
        places: dict[str, float] = {}
        for node in self.nodes:
            winner = self.seats[node.winner_seat]
            for player in self.players_in(node):
                places[player] = node.worst_place - (0.5 if winner == _PENDING else 0)
            if winner and node.winner_place:
                places[winner] = node.winner_place
        return places

    def boxes(self) -> Iterator[Box]:
        for node in self.nodes:
            first, second = self.refed.get(node, node.feeds)
            corners = self._corner(first), self._corner(second)
            yield Box(node.slot, corners, self.bouts.get(node.key), self.winner_of(node))

    def _follow_matches(self, level: list[Node]) -> None:
        """An imported bracket may pair a level's players another way. They then change places in it."""
        seats = self.seats
        strays = [
            (node, player)
            for node in level
            if (bout := self.bouts.get(node.key))
            for player in (bout.a, bout.b)
            if player != seats[node.feeds[0].seat] and player != seats[node.feeds[1].seat]
        ]
        if not strays:
            return
        self.refed |= {node: list(node.feeds) for node in level}
        corners = {seats[feed.seat]: (node, side) for node in level for side, feed in enumerate(node.feeds)}
        for node, player in strays:
            here, bout = self.refed[node], self.bouts[node.key]
            if player not in corners or corners[player][0] is node:
                continue
            side = int(seats[here[0].seat] in (bout.a, bout.b))
            other, other_side = corners[seats[here[side].seat]] = corners[player]
            here[side], self.refed[other][other_side] = self.refed[other][other_side], here[side]
            corners[player] = node, side

    def _corner(self, feed: Feed) -> BoxSeat:
        player = self.seats[feed.seat]
        return BoxSeat(
            player or None, player == _PENDING, feed.node.slot if feed.node else None, feed.as_loser
        )

    def _settle(self, node: Node, a: str, b: str) -> tuple[str | None, str | None]:
        """Who goes on as the winner, and who as the loser."""
        bout, left = self.bouts.get(node.key), self.play.left
        if bout and bout.result:
            winner = bout.winner
        elif bout is None and (a in left or b in left):
            # If both have dropped, the one who dropped first forfeits, so that a later drop rewrites nothing.
            # For a match that is already paired, `result_of` in apps/rules/match_result.py does the same.
            winner = max(a, b, key=lambda player: left.get(player, float("inf")))
        else:
            self.ready.append(node)
            return _PENDING, _PENDING
        if winner:
            loser = b if winner == a else a
            return winner, loser if self._survives_a_loss(loser) else None
        if self.lives is None:
            return None, None
        # After a double loss, the higher seed with a life left takes the winner's seat, loss and all.
        alive = sorted(filter(self._survives_a_loss, (a, b)), key=self.play.seeds.__getitem__)
        onward = [*alive, None, None]
        return onward[0], onward[1]

    def _survives_a_loss(self, player: str) -> bool:
        losses = self.losses[player] = self.losses.get(player, 0) + 1
        return self.lives is None or losses < self.lives
