"""Fixed brackets (§3.2.2, §3.2.4). Who stands where is derived from the results each time, never stored."""

from abc import abstractmethod
from collections import Counter

from apps.rules.field import Reason, Table
from apps.rules.formats.base import Box, Corner, Format
from apps.rules.formats.bracket_shapes import (
    Feed,
    Node,
    bracket_size,
    double_shape,
    seeds_by_line,
    single_shape,
)
from apps.rules.play import Bout, Bye, Draw, Options, Play, Section
from apps.rules.standings import Standing, rank


class _Walk:
    """Sends the players through the bracket, as far as the results reach."""

    def __init__(self, play: Play, nodes: tuple[Node, ...], size: int, lives: int | None) -> None:
        self.play, self.lives = play, lives
        by_seed = {seed: player for player, seed in play.seeds.items()}
        seeds = range(1, size + 1) if play.options.by_hand else seeds_by_line(size)
        self.lines = [by_seed.get(seed) for seed in seeds]
        self.bouts = {bout.slot: bout for bout in play.bouts() if bout.b is not None}
        self.losses: Counter[str] = Counter()
        self.places: dict[str, float] = {}
        self.exits: dict[Node, tuple[str | None, str | None]] = {}
        self.boxes: dict[Node, Box] = {node: self._visit(node) for node in nodes}

    def is_ready(self, node: Node) -> bool:
        return node not in self.exits and all(corner.player for corner in self.boxes[node].corners)

    def _visit(self, node: Node) -> Box:
        corners = self._corner(node.feeds[0]), self._corner(node.feeds[1])
        players = [corner.player for corner in corners if corner.player]
        bout = self.bouts.get(node.key) if len(players) == 2 else None
        settled = None if any(corner.is_pending for corner in corners) else self._settle(players, bout)
        for player in players:
            self.places[player] = node.worst_place - (0.5 if settled is None else 0)
        if settled is None:
            return Box(node.slot, corners, bout)
        self.exits[node] = winner, _ = settled
        if winner and node.winner_place:
            self.places[winner] = node.winner_place
        return Box(node.slot, corners, bout, winner)

    def _corner(self, feed: Feed) -> Corner:
        if feed.node is None:
            return Corner(self.lines[feed.line or 0])
        exits = self.exits.get(feed.node)
        return Corner(exits and exits[feed.as_loser], exits is None, feed.node.slot, feed.as_loser)

    def _settle(self, players: list[str], bout: Bout | None) -> tuple[str | None, str | None] | None:
        """Who goes on as the winner and who as the loser; None while the match is still to be decided."""
        if len(players) < 2:
            return (players[0] if players else None), None
        left = self.play.left
        if bout is None and (players[0] in left or players[1] in left):
            # The one who left first forfeits, so that a later drop cannot rewrite what was settled.
            winner: str | None = max(players, key=lambda player: left.get(player, float("inf")))
        elif bout is None or bout.result is None:
            return None
        else:
            winner = bout.winner
        losers = [player for player in players if player != winner]
        self.losses.update(losers)
        if self.lives is None:
            return winner, losers[0] if winner else None
        # After a double loss, the higher seed with a life left takes the winner's seat, loss and all.
        alive = sorted((p for p in losers if self.losses[p] < self.lives), key=self.play.seeds.__getitem__)
        onward = [*([winner] if winner else []), *alive, None, None]
        return onward[0], onward[1]


class _Bracket(Format):
    options = frozenset({"by_hand", "decider"})
    can_be_top_cut = True
    eliminates = True
    is_knockout = True
    has_fixed_lineup = True
    is_seeded = True
    lives: int | None = None  # None: a loser goes wherever the shape leads

    @abstractmethod
    def shape(self, size: int, options: Options) -> tuple[Node, ...]: ...

    def pair(self, play: Play, seed: int) -> Draw:
        walk = self._walk(play)
        wave = min(node.wave for node in walk.boxes if walk.is_ready(node))
        tables: list[Table] = []
        byes = []
        in_wave = [(node, box) for node, box in walk.boxes.items() if node.wave == wave]
        for node, box in sorted(in_wave, key=lambda item: item[0].slot.section is Section.LOSERS):
            players = [corner.player for corner in box.corners if corner.player]
            if walk.is_ready(node):
                tables.append(Table(len(tables) + 1, players[0], players[1], slot=node.key))
            elif box.winner and box.winner not in play.left:
                reason = Reason.OPPONENT_LEFT if len(players) == 2 else Reason.BYE_IN_BRACKET
                byes.append(Bye(box.winner, (reason,), node.key))
        return Draw(tuple(tables), tuple(byes))

    def is_over(self, play: Play) -> bool:
        walk = self._walk(play)
        return len(walk.exits) == len(walk.boxes)

    def standings(self, play: Play) -> list[Standing]:
        places = self._walk(play).places
        return rank(play.records, play.scoring, play.tiebreakers, lambda player, _: (-places[player],))

    def bracket(self, play: Play) -> list[Box]:
        return list(self._walk(play).boxes.values())

    def _walk(self, play: Play) -> _Walk:
        size = bracket_size(max(play.seeds.values(), default=0))
        return _Walk(play, self.shape(size, play.options), size, self.lives)


class SingleBracket(_Bracket):
    key = "single_bracket"
    options = _Bracket.options | {"places_played"}

    def shape(self, size: int, options: Options) -> tuple[Node, ...]:
        return single_shape(size, options.places_played)

    def most_rounds(self, players: int, options: Options) -> int:
        return bracket_size(players).bit_length() - 1


class DoubleBracket(_Bracket):
    key = "double_bracket"
    lives = 2

    def shape(self, size: int, options: Options) -> tuple[Node, ...]:
        return double_shape(size)

    def most_rounds(self, players: int, options: Options) -> int:
        return 2 * (bracket_size(players).bit_length() - 1) + 1
