"""Sends the players through a fixed bracket, as far as the results reach."""

from collections.abc import Iterator

from apps.rules.formats.base import Box, Corner
from apps.rules.formats.bracket_shapes import Feed, Node, seeds_by_line
from apps.rules.play import Play

_PENDING = ""  # in a seat: someone may still come. None: nobody will.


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
        seats = self.seats
        for node in nodes:
            a, b = seats[node.feeds[0].seat], seats[node.feeds[1].seat]
            if a and b:
                seats += self._settle(node, a, b)
            elif _PENDING in (a, b):
                seats += (_PENDING, _PENDING)
            else:
                seats += (a or b, None)

    def players_in(self, node: Node) -> list[str]:
        return [player for feed in node.feeds if (player := self.seats[feed.seat])]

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
            corners = self._corner(node.feeds[0]), self._corner(node.feeds[1])
            yield Box(node.slot, corners, self.bouts.get(node.key), self.winner_of(node))

    def _corner(self, feed: Feed) -> Corner:
        player = self.seats[feed.seat]
        return Corner(
            player or None, player == _PENDING, feed.node.slot if feed.node else None, feed.as_loser
        )

    def _settle(self, node: Node, a: str, b: str) -> tuple[str | None, str | None]:
        """Who goes on as the winner, and who as the loser."""
        bout, left = self.bouts.get(node.key), self.play.left
        if bout and bout.result:
            winner = bout.winner
        elif bout is None and (a in left or b in left):
            # The one who left first forfeits, so that a later drop cannot rewrite what was settled.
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
