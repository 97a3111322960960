"""Pairs an even field: fewest rematches, fewest leaders paired down, least squared gaps, then at random.

Players on equal points are interchangeable unless they have met someone, so a large group enters the
matching as a few wildcards. That optimum is a lower bound; seating real players reaches it.
"""

from dataclasses import dataclass
from operator import attrgetter
from random import Random

from apps.rules.field import Contender
from apps.rules.pairing.costs import TIE_BREAK_BITS, Pair, cheapest_matching, neighbours, tier_costs
from apps.rules.pairing.seating import seat_group


@dataclass(eq=False)
class _Group:
    points: int
    players: list[Contender]
    wildcards: int  # 0 once the group is named: its real players are the nodes


@dataclass(eq=False)
class _Node:
    group: _Group
    player: Contender | None  # None for a wildcard that is not yet seated


def pair_even_field(players: list[Contender], rng: Random, top_fixed: int = 0) -> list[Pair]:
    if pairs := _pair_neighbours_by_lot(players, rng):
        return pairs
    groups = _groups_of(players)
    while True:
        matched = _solve_relaxed(groups, max(top_fixed, groups[-1].points), rng)
        if not _widen_exhausted(groups, matched) and (pairs := _seat(groups, matched, rng)):
            return pairs


def _pair_neighbours_by_lot(players: list[Contender], rng: Random) -> list[Pair] | None:
    """Without a rematch this is optimal, and uniform over the optimal pairings."""
    order = list(players)
    for _ in range(max(1, min(100, 2000 // len(order)))):
        rng.shuffle(order)
        order.sort(key=attrgetter("points"))
        pairs = neighbours(order)
        if not any(b.id in a.met for a, b in pairs):
            return pairs
    return None


def _groups_of(players: list[Contender]) -> list[_Group]:
    by_points: dict[int, list[Contender]] = {}
    for player in players:
        by_points.setdefault(player.points, []).append(player)
    # A group's wildcards must have the parity of its size.
    return [
        _Group(points, members, 0 if size == 1 else min(size, 4 + size % 2))
        for points, members in sorted(by_points.items())
        for size in (len(members),)
    ]


def _solve_relaxed(groups: list[_Group], top: int, rng: Random) -> list[tuple[_Node, _Node]]:
    nodes: list[_Node] = []
    for group in groups:
        if group.wildcards:
            nodes += [_Node(group, None) for _ in range(group.wildcards)]
        else:
            nodes += [_Node(group, player) for player in group.players]
    rng.shuffle(nodes)

    scale = (len(nodes) // 2) << TIE_BREAK_BITS  # more than all tie-breaks together
    points = [node.group.points for node in nodes]
    leads = [total == top for total in points]
    leader_cost, rematch_cost = tier_costs(points, top)
    ids = [node.player.id if node.player else None for node in nodes]
    edges = []
    for i, node in enumerate(nodes):
        met = node.player.met if node.player else frozenset()
        for j in range(i):
            cost = (points[i] - points[j]) ** 2 + (rematch_cost if ids[j] in met else 0)
            if leads[i] != leads[j]:
                cost += leader_cost
            edges.append((i, j, cost * scale + rng.getrandbits(TIE_BREAK_BITS)))
    return [(nodes[i], nodes[j]) for i, j in cheapest_matching(len(nodes), edges)]


def _widen_exhausted(groups: list[_Group], matched: list[tuple[_Node, _Node]]) -> bool:
    """Only a spare pair inside a group proves that more wildcards could not lower the cost."""
    with_spare_pair = {a.group for a, b in matched if a.group is b.group}
    exhausted = [g for g in groups if 0 < g.wildcards < len(g.players) and g not in with_spare_pair]
    for group in exhausted:
        group.wildcards += 2
    return bool(exhausted)


def _seat(groups: list[_Group], matched: list[tuple[_Node, _Node]], rng: Random) -> list[Pair] | None:
    """Real players for the wildcards, or None after naming a group that cannot be seated."""
    ports: dict[_Group, list[tuple[_Node, _Node]]] = {group: [] for group in groups}
    for a, b in matched:
        if a.group is not b.group:
            ports[a.group].append((a, b))
            ports[b.group].append((b, a))

    pairs: list[Pair] = []
    for group in sorted((g for g in groups if g.wildcards), key=lambda g: len(g.players)):
        order = seat_group(group.players, [far.player for _, far in ports[group]], rng)
        if order is None:
            group.wildcards = 0
            return None
        for (port, _), player in zip(ports[group], order, strict=False):
            port.player = player
        pairs += neighbours(order[len(ports[group]) :])
    return pairs + [(a.player, b.player) for a, b in matched if a.player and b.player]
