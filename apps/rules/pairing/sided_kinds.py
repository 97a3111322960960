"""The best round with sides in a roomy field, where nobody has met over a quarter of it.

Such a field has a round with no rematch in which every table straddles the median surplus, and no round is
more even. That leaves the gaps, and in a re-pair the tables kept. Players whom the costs cannot tell apart
form a group, and a round is a count of tables for each two groups. Meetings are ignored except between
players who are *named*, so the best count is a lower bound; seating real players reaches it.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from random import Random

from apps.rules.field import Contender
from apps.rules.pairing.costs import TIE_BREAK_BITS, Pair, Round, cheapest_matching

_NOBODY = Contender("", 0)  # the opponent in a bye
_SMALL_GROUP = 6
_SWAPS = 30


@dataclass(eq=False)
class _Group:
    number: int
    points: int
    lean: int  # -1 must take the first side, 1 the second, 0 either
    may_rest: bool
    named: Contender | None  # the one player of a group whose meetings count
    players: list[Contender] = field(default_factory=list)
    posted: "_Group | None" = None  # where its players' posted opponents are


_Kind = tuple[_Group, _Group]


def match_by_kinds(
    players: list[Contender], may_rest: Collection[str], posted: Mapping[str, str], rng: Random
) -> Round:
    """`may_rest` share one surplus, and there are some exactly where the field is odd."""
    relaxed = _Relaxed(players, may_rest, posted, rng)
    pairs = relaxed.first_guess()
    while True:
        group_of = relaxed.groups()
        counts = Counter(_kind(group_of[a.id], group_of[b.id]) for a, b in pairs)
        while relaxed.improve(counts):
            pass
        pairs, clashing = relaxed.seat(counts, group_of)
        if not clashing:
            break
        for player in clashing:
            group = group_of[player.id].players
            relaxed.name(group if len(group) <= _SMALL_GROUP else [player])
    bye = next((a if b is _NOBODY else b for a, b in pairs if a is _NOBODY or b is _NOBODY), None)
    return [(a, b) for a, b in pairs if a is not _NOBODY and b is not _NOBODY], bye


class _Relaxed:
    def __init__(
        self, players: list[Contender], may_rest: Collection[str], posted: Mapping[str, str], rng: Random
    ) -> None:
        self.rng, self.may_rest = rng, may_rest
        self.players = rng.sample(players, len(players))
        self.resting = next((player for player in self.players if player.id in may_rest), None)
        surpluses = sorted(player.surplus for player in players if player is not self.resting)
        low, high = surpluses[len(surpluses) // 2 - 1], surpluses[len(surpluses) // 2]
        self.lean = {p.id: (p.surplus > low) - (p.surplus < high) for p in players}
        by_id = {player.id: player for player in players}
        self.posted = {
            a: by_id[b]
            for a, b in posted.items()
            if b not in by_id[a].met and self.lean[a] * self.lean[b] < 1  # no other table could stay
        }
        self.named: set[str] = set()
        # One unit of each aim costs more than all the later aims together.
        points = [player.points for player in players]
        self.gap_cost = len(players) if self.posted else 1
        self.rematch_cost = (len(players) * (max(points) - min(points)) ** 2 + 1) * self.gap_cost

    def name(self, players: list[Contender]) -> None:
        for player in players:
            self.named.update((player.id, self.posted.get(player.id, player).id))

    def first_guess(self) -> list[Pair]:
        """Any round that straddles the median will do; a good one saves steps."""
        seated = [player for player in self.players if player is not self.resting]
        seated.sort(key=lambda player: (player.points, not self.lean[player.id]))
        side: dict[str, int] = {}
        balance = 0
        for player in seated:
            partner = self.posted.get(player.id)
            taken = partner and (side.get(partner.id) or self.lean[partner.id])
            side[player.id] = self.lean[player.id] or (-taken if taken else -1 if balance > 0 else 1)
            balance += side[player.id]
        for player in self.players:
            if side.get(player.id, 0) * balance > 0 and not self.lean[player.id]:
                side[player.id] *= -1
                balance += 2 * side[player.id]

        staying = {a for a, b in self.posted.items() if side.get(a, 0) * side.get(b.id, 0) < 0}
        pairs = [(p, self.posted[p.id]) for p in seated if p.id in staying and side[p.id] < 0]
        first, second = ([p for p in seated if p.id not in staying and side[p.id] == s] for s in (-1, 1))
        return [
            *pairs,
            *zip(first, second, strict=True),
            *([(self.resting, _NOBODY)] if self.resting else []),
        ]

    def groups(self) -> dict[str, _Group]:
        """By player."""
        traits = {p.id: (p.points, self.lean[p.id], p.id in self.may_rest) for p in self.players}
        found: dict[object, _Group] = {}
        group_of = {_NOBODY.id: _Group(0, 0, 0, False, _NOBODY, [_NOBODY])}
        for player in self.players:
            named, partner = player if player.id in self.named else None, self.posted.get(player.id)
            key = player.id if named else (traits[player.id], partner and traits[partner.id])
            if key not in found:
                found[key] = _Group(len(found) + 1, *traits[player.id], named)
            found[key].players.append(player)
            group_of[player.id] = found[key]
        for name, partner in self.posted.items():
            group_of[name].posted = group_of[partner.id]
        for group in found.values():
            if len(group.players) == 1:
                group.named = group.players[0]  # costs nothing, and saves a failed seating
        return group_of

    def _cost(self, g: _Group, h: _Group) -> int | None:
        """Of a table; None where no best round has it."""
        if g.named is _NOBODY or h.named is _NOBODY:
            return 0 if g.may_rest or h.may_rest else None
        if g.lean * h.lean > 0:
            return None
        cost = (g.points - h.points) ** 2 * self.gap_cost + (bool(self.posted) and g.posted is not h)
        return cost + self.rematch_cost if g.named and h.named and h.named.id in g.named.met else cost

    def improve(self, counts: Counter[_Kind]) -> bool:
        """Matches a few tables of each kind afresh. Where that finds nothing better, nothing is.

        Any better round differs by an alternating cycle, and one that passes two tables of a kind in the same
        direction splits in two. So some improving cycle needs at most two tables of each kind.
        """
        sample = [kind for kind, count in counts.items() for _ in range(min(count, len(set(kind))))]
        self.rng.shuffle(sample)
        nodes = [group for kind in sample for group in kind]  # a node's old mate is its index ^ 1
        scale, lot = len(sample) << TIE_BREAK_BITS, self.rng.getrandbits
        distinct = dict.fromkeys(nodes)
        costs = {g: {h: self._cost(g, h) for h in distinct} for g in distinct}
        edges = [
            (i, j, cost * scale + lot(TIE_BREAK_BITS))
            for i, group in enumerate(nodes)
            for j, cost in enumerate(map(costs[group].__getitem__, nodes[:i]))
            if cost is not None
        ]
        changes = list(_changes(nodes, cheapest_matching(len(nodes), edges)))
        for change in changes:
            counts.update(change)
        better = [c for c in changes if sum(n * (costs[g][h] or 0) for (g, h), n in c.items()) < 0]
        for change in better:  # what pays once pays for as long as its tables last
            times = min(counts[kind] // -number for kind, number in change.items() if number < 0)
            counts.update({kind: number * times for kind, number in change.items()})
        return bool(better)

    def seat(self, counts: Counter[_Kind], group_of: dict[str, _Group]) -> tuple[list[Pair], list[Contender]]:
        """Real players for the tables, and those of them who are left in a rematch."""
        waiting = {
            group: self.rng.sample(group.players, len(group.players)) for kind in counts for group in kind
        }
        kept: list[Pair] = []
        for (g, h), count in counts.items():
            if g.posted is h:
                once = [p for p in waiting[g] if g is not h or p.id < self.posted[p.id].id]
                kept += [(player, self.posted[player.id]) for player in once[:count]]
        keeping = {player.id for pair in kept for player in pair}
        waiting = {group: [p for p in players if p.id not in keeping] for group, players in waiting.items()}

        seats: list[Contender] = []  # a seat's opponent is at its index ^ 1
        seats_of: dict[_Group, list[int]] = defaultdict(list)
        for kind, count in counts.items():
            for group in () if kind[0].posted is kind[1] else kind * count:
                seats_of[group].append(len(seats))
                seats.append(waiting[group].pop())

        def clashes(seat: int) -> bool:
            return seats[seat ^ 1].id in seats[seat].met

        for seat in filter(clashes, range(len(seats))):
            others = seats_of[group_of[seats[seat].id]]
            for other in self.rng.sample(others, min(_SWAPS, len(others))):
                seats[seat], seats[other] = seats[other], seats[seat]
                if not (clashes(seat) or clashes(other)):
                    break
                seats[seat], seats[other] = seats[other], seats[seat]
        clashing = [seats[seat] for seat in filter(clashes, range(len(seats)))]
        return kept + list(zip(seats[::2], seats[1::2], strict=True)), clashing


def _kind(g: _Group, h: _Group) -> _Kind:
    return (g, h) if g.number <= h.number else (h, g)


def _changes(nodes: list[_Group], matching: list[tuple[int, int]]) -> Iterator[Counter[_Kind]]:
    """For each alternating cycle between the old mates and the new, the tables that it adds and takes."""
    mate = {i: j for pair in matching for i, j in (pair, pair[::-1])}
    for start in range(len(nodes)):
        change: Counter[_Kind] = Counter()
        node = start
        while node in mate:
            new = mate.pop(node)
            del mate[new]
            change[_kind(nodes[node], nodes[new])] += 1
            change[_kind(nodes[new], nodes[new ^ 1])] -= 1
            node = new ^ 1
        if any(change.values()):
            yield change
