"""Pairs by the usual Swiss criteria, then keeps the most posted tables, then chooses at random.

As in even_field.py, what is interchangeable enters the matching as a few wildcards: here, posted tables
of one kind, and players of one kind who have no table to keep. That optimum is a lower bound; seating
real players reaches it. A player who is *named* enters as a real node, and so does their posted opponent.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from apps.rules.field import Contender
from apps.rules.pairing.costs import (
    TIE_BREAK_BITS,
    Pair,
    Round,
    cheapest_matching,
    count_rematches,
    leading_points,
    neighbours,
    spread_of,
    tier_costs,
)
from apps.rules.pairing.gap_limit import GapLimit
from apps.rules.pairing.seating import may_meet, seat_group


class _Kind(NamedTuple):
    """All that the costs know of a player, meetings aside."""

    points: int
    may_rest: bool


@dataclass(eq=False)
class _Node:
    kind: _Kind
    player: Contender | None = None  # None for a wildcard that is not yet seated
    posted: "_Node | None" = None
    mate: "_Node | None" = None  # None for the bye

    @property
    def opponent(self) -> Contender | None:
        return self.mate.player if self.mate else None


@dataclass(eq=False)
class _Stack:
    """Posted tables of one kind. Beyond the wildcards, level ones stay and others break up into pools."""

    kinds: tuple[_Kind, _Kind]
    tables: list[Pair]
    wildcards: list[tuple[_Node, _Node]]

    @property
    def is_level(self) -> bool:
        return self.kinds[0].points == self.kinds[1].points

    @property
    def players(self) -> list[Contender]:
        return [player for table in self.tables for player in table]

    def is_exhausted(self) -> bool:
        # An alternating cycle can pass a table of two unlike players once in each direction.
        spares_needed = len(set(self.kinds))
        return self.is_level and sum(a.mate is b for a, b in self.wildcards) < spares_needed


@dataclass(eq=False)
class _Pool:
    """Players of one kind with no table to keep. Beyond the wildcards, they meet each other."""

    players: list[Contender] = field(default_factory=list)
    in_stacks: int = 0  # how many of them a stack's wildcards will take
    wildcards: list[_Node] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.players) - self.in_stacks

    @property
    def ports(self) -> list[_Node]:
        return [node for node in self.wildcards if node.mate not in self.wildcards]

    def is_exhausted(self) -> bool:
        return len(self.ports) == len(self.wildcards) < self.size


def keep_most_tables(
    players: list[Contender],
    posted: list[Pair],
    may_rest: set[str],
    afresh: Round,
    rng: Random,
    top_fixed: int = 0,
) -> Round:
    """`may_rest` are on equal points, and `afresh` has the fewest rematches with a bye among them."""
    if posted and len(may_rest) > 1 and spread_of(afresh[0], top_fixed)[0] > 1:
        # Another bye might pair fewer leaders down at wider gaps, so these gaps are no limit yet.
        afresh = keep_most_tables(players, [], may_rest, afresh, rng, top_fixed)
    top = leading_points(afresh[0], top_fixed)
    relaxed = _Relaxed(players, posted, may_rest, afresh[0])
    while True:
        relaxed.lay_out()
        _match(relaxed.nodes, top, rng)
        if not relaxed.widen_exhausted() and (found := relaxed.seat(rng)):
            return found


class _Relaxed:
    def __init__(
        self, players: list[Contender], posted: list[Pair], may_rest: set[str], afresh: list[Pair]
    ) -> None:
        self.players = players
        self.kind = {player.id: _Kind(player.points, player.id in may_rest) for player in players}
        self.limit = GapLimit(afresh)
        self.named: set[str] = set()
        self.widened: Counter[_Kind | tuple[_Kind, _Kind]] = Counter()
        self.posted = [(a, b) if self.kind[a.id] <= self.kind[b.id] else (b, a) for a, b in posted]
        if count_rematches(afresh):
            # Only a field under twice the rounds played forces a rematch, so the whole graph is small.
            self.named.update(self.kind)
        else:
            self.posted = [(a, b) for a, b in self.posted if self._could_stay(a, b)]
        self.posted_opponent = {a.id: b.id for table in self.posted for a, b in (table, table[::-1])}
        self.nodes: list[_Node] = []
        self.stacks: list[_Stack] = []
        self.pools: dict[_Kind, _Pool] = {}

    def _could_stay(self, a: Contender, b: Contender) -> bool:
        return may_meet(a, b) and (a.points == b.points or self.limit.allows(a.points, b.points))

    def _name(self, players: list[Contender]) -> None:
        for player in players:
            self.named.update((player.id, self.posted_opponent.get(player.id, player.id)))

    def lay_out(self) -> None:
        while True:
            self._stack_tables()
            self._fill_pools()
            # Where wildcards save no nodes, the real players save a failed seating.
            few = [s.players for s in self.stacks if len(s.tables) <= len(s.wildcards)]
            few += [p.players for p in self.pools.values() if len(p.players) <= len(p.wildcards)]
            if not few:
                break
            self._name([player for players in few for player in players])

        real = {p.id: _Node(self.kind[p.id], p) for p in self.players if p.id in self.named}
        for name, node in real.items():
            if name in self.posted_opponent:
                node.posted = real[self.posted_opponent[name]]
        self.nodes = [*real.values()]
        self.nodes += [node for stack in self.stacks for table in stack.wildcards for node in table]
        self.nodes += [node for pool in self.pools.values() for node in pool.wildcards]

    def _stack_tables(self) -> None:
        by_kinds: dict[tuple[_Kind, _Kind], list[Pair]] = defaultdict(list)
        for a, b in self.posted:
            if a.id not in self.named:
                by_kinds[self.kind[a.id], self.kind[b.id]].append((a, b))
        self.stacks = []
        for (low, high), tables in by_kinds.items():
            stack = _Stack((low, high), tables, [])
            # Across a gap one is enough: two that both stayed could swap to narrower gaps.
            count = len({low, high}) + 1 + self.widened[low, high] if stack.is_level else 1
            for _ in range(min(count, len(tables))):
                first, second = _Node(low), _Node(high)
                first.posted, second.posted = second, first
                stack.wildcards.append((first, second))
            self.stacks.append(stack)

    def _fill_pools(self) -> None:
        self.pools = defaultdict(_Pool)
        for player in self.players:
            if player.id not in self.named and player.id not in self.posted_opponent:
                self.pools[self.kind[player.id]].players.append(player)
        for stack in self.stacks:
            if not stack.is_level:
                for side, kind in enumerate(stack.kinds):
                    self.pools[kind].players += [table[side] for table in stack.tables]
                    self.pools[kind].in_stacks += len(stack.wildcards)
        for kind, pool in self.pools.items():
            # A pool's wildcards must have the parity of its size.
            count = min(pool.size, 4 + pool.size % 2 + self.widened[kind])
            pool.wildcards = [_Node(kind) for _ in range(count)]

    def widen_exhausted(self) -> bool:
        """Only wildcards to spare prove that more of them could not lower the cost."""
        exhausted: list[_Kind | tuple[_Kind, _Kind]] = [s.kinds for s in self.stacks if s.is_exhausted()]
        exhausted += [kind for kind, pool in self.pools.items() if pool.is_exhausted()]
        for key in exhausted:
            self.widened[key] += 2
        return bool(exhausted)

    def seat(self, rng: Random) -> Round | None:
        """Real players for the wildcards, or None after naming those who cannot be seated."""
        pairs: list[Pair] = []
        for stack in sorted(self.stacks, key=lambda stack: len(stack.tables)):
            untouched = _seat_stack(stack, rng)
            if untouched is None:
                self._name(stack.players)
                return None
            if stack.is_level:
                pairs += untouched

        taken = {node.player.id for node in self.nodes if node.player}
        for pool in sorted(self.pools.values(), key=lambda pool: pool.size):
            ports = pool.ports
            players = [player for player in pool.players if player.id not in taken]
            order = seat_group(players, [port.opponent for port in ports], rng)
            if order is None:
                self._name(pool.players)
                return None
            for port, player in zip(ports, order, strict=False):
                port.player = player
            pairs += neighbours(order[len(ports) :])

        seats = [(node.player, node.opponent) for node in self.nodes if node.player]
        pairs += [(a, b) for a, b in seats if b and a.id < b.id]
        return pairs, next((a for a, b in seats if not b), None)


def _seat_stack(stack: _Stack, rng: Random) -> list[Pair] | None:
    """Gives each wildcard table a real one, and returns the others; None where one cannot be found."""
    tables = rng.sample(stack.tables, len(stack.tables))
    # Those that break up choose first: any table suits one that stays.
    for first, second in sorted(stack.wildcards, key=lambda table: table[0].mate is table[1]):
        for place, (a, b) in enumerate(tables):
            if may_meet(a, first.opponent) and may_meet(b, second.opponent):
                first.player, second.player = tables.pop(place)
                break
        else:
            return None
    return tables


def _match(nodes: list[_Node], top: int, rng: Random) -> None:
    """Sets each node's mate. In an odd field the bye is one more node."""
    rng.shuffle(nodes)
    bye = len(nodes)
    tables = (len(nodes) + 1) // 2
    points = [node.kind.points for node in nodes]
    ids = [node.player.id if node.player else None for node in nodes]
    # One unit of each aim costs more than all the later aims together.
    move_cost = tables << TIE_BREAK_BITS
    gap_cost = (tables + 1) * move_cost
    leader_cost, rematch_cost = (cost * gap_cost for cost in tier_costs(points, top))
    leads = [total == top for total in points]

    edges = []
    for i, node in enumerate(nodes):
        met = node.player.met if node.player else frozenset()
        for j in range(i):
            cost = (points[i] - points[j]) ** 2 * gap_cost + (rematch_cost if ids[j] in met else 0)
            cost += leader_cost if leads[i] != leads[j] else 0
            cost += 0 if nodes[j] is node.posted else move_cost
            edges.append((i, j, cost + rng.getrandbits(TIE_BREAK_BITS)))
        if node.kind.may_rest:
            edges.append((i, bye, rng.getrandbits(TIE_BREAK_BITS)))
    for i, j in cheapest_matching(len(nodes) + len(nodes) % 2, edges):
        if j != bye:
            nodes[i].mate, nodes[j].mate = nodes[j], nodes[i]
