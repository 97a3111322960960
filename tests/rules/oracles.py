"""Slow and obvious ways to the right answer, and hard fields to try them on."""

from functools import cache
from itertools import combinations
from random import Random

import rustworkx

from apps.rules.field import Contender, Field
from benchmarks.dense import cost_of, dense_pairs


def random_field(seed, size, rounds_after=0):
    """Harder than real events: few point totals, and meetings mostly between close ones."""
    rng = Random(seed)
    totals = rng.sample(range(16), rng.randint(1, 6))
    points = [rng.choice(totals) for _ in range(size)]
    near, far = rng.choice([0.1, 0.4, 0.7, 0.95]), rng.choice([0, 0.1, 0.5, 0.9])
    met = [set() for _ in range(size)]
    for i, j in combinations(range(size), 2):
        if rng.random() < (near if abs(points[i] - points[j]) <= 1 else far):
            met[i].add(f"P{j}")
            met[j].add(f"P{i}")
    byes = rng.choice([[0], [0, 0, 1], [1, 1, 2]])
    players = (Contender(f"P{i}", points[i], rng.choice(byes), frozenset(met[i])) for i in range(size))
    return Field(tuple(players), rounds_after)


def every_pairing(players):
    if not players:
        yield []
        return
    first, *rest = players
    for other in rest:
        for pairs in every_pairing([player for player in rest if player is not other]):
            yield [(first, other), *pairs]


def bye_choices(field):
    if len(field.players) % 2 == 0:
        return [None]
    due = min((player.byes, player.points) for player in field.players)
    return [player.id for player in field.players if (player.byes, player.points) == due]


def without(field, bye):
    return [player for player in field.players if player.id != bye]


def dense_costs(field):
    """The best cost for each bye that the rules allow."""
    costs = {bye: cost_of(dense_pairs(without(field, bye))) for bye in bye_choices(field)}
    fewest = min(rematches for rematches, _, _ in costs.values())
    return {bye: cost for bye, cost in costs.items() if cost[0] == fewest}


def pairs_of(field, pairing):
    player = {contender.id: contender for contender in field.players}
    return [(player[table.a], player[table.b]) for table in pairing.tables]


def stays_playable(field, pairs, bye):
    ids = [player.id for player in field.players]

    @cache
    def playable(met, byes, rounds):
        if rounds == 0:
            return True
        for resting in (
            [p for p, count in zip(ids, byes, strict=True) if count == min(byes)] if bye else [None]
        ):
            after = tuple(count + (p == resting) for p, count in zip(ids, byes, strict=True))
            for option in every_pairing([p for p in ids if p != resting]):
                new = frozenset(map(frozenset, option))
                if not new & met and playable(met | new, after, rounds - 1):
                    return True
        return False

    met = {frozenset((player.id, other)) for player in field.players for other in player.met}
    met |= {frozenset((a.id, b.id)) for a, b in pairs}
    return playable(frozenset(met), tuple(p.byes + (p.id == bye) for p in field.players), field.rounds_after)


def brute_force_costs(field):
    """Like dense_costs, by listing every round, and with the look-ahead."""
    rounds = [(bye, pairs) for bye in bye_choices(field) for pairs in every_pairing(without(field, bye))]
    fewest = min(cost_of(pairs)[0] for _, pairs in rounds)
    rounds = [(bye, pairs) for bye, pairs in rounds if cost_of(pairs)[0] == fewest]
    rounds = [(bye, pairs) for bye, pairs in rounds if stays_playable(field, pairs, bye)] or rounds
    return {bye: min(cost_of(pairs) for other, pairs in rounds if other == bye) for bye, _ in rounds}


def mending_cost(opponents, pairs, bye, top):
    """Rematches, whether the bye changes hands, leaders paired down, squared gaps, and players who move."""
    seats = {a.id: b.id for pair in pairs for a, b in (pair, pair[::-1])} | ({bye: None} if bye else {})
    moved = {name for name, opponent in seats.items() if opponents.get(name, name) != opponent}
    rematches, down, gaps = cost_of(pairs, top)
    return rematches, bye in moved, down, gaps, len(moved)


def top_of(field, bye):
    """The leaders are among all who are paired, at fixed tables too."""
    return max(player.points for player in without(field, bye))


def brute_force_mending_cost(field, opponents, fixed=()):
    player = {contender.id: contender for contender in field.players}
    staying = [(player[a], player[b]) for a, b in fixed]
    free = Field(tuple(p for p in field.players if not any(p in pair for pair in staying)))
    rounds = [(pairs, bye) for bye in bye_choices(free) for pairs in every_pairing(without(free, bye))]
    rounds.sort(key=lambda option: mending_cost(opponents, *option, top_of(field, option[1])))
    fewest = cost_of(rounds[0][0])[0]
    for pairs, bye in rounds:
        if cost_of(pairs)[0] == fewest and stays_playable(field, pairs + staying, bye):
            return mending_cost(opponents, pairs, bye, top_of(field, bye))
    return mending_cost(opponents, *rounds[0], top_of(field, rounds[0][1]))


def dense_mending_cost(field, opponents):
    """One matching on the complete graph, each aim a tier of the weights and the bye a last node."""
    players, tier = field.players, 10**6
    may_rest = bye_choices(field)
    top = top_of(field, may_rest[0])  # those who may rest are on equal points
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(players) + 1))

    def join(i, j, pairs, bye):
        cost = mending_cost(opponents, pairs, bye, top)
        graph.add_edge(i, j, tier**5 - sum(part * tier**place for place, part in enumerate(cost[::-1])))

    for i, player in enumerate(players):
        for j in range(i):
            join(i, j, [(player, players[j])], None)
        if player.id in may_rest:
            join(i, len(players), [], player.id)
    matching = [sorted(pair) for pair in rustworkx.max_weight_matching(graph, True, int)]
    bye = next((players[i].id for i, j in matching if j == len(players)), None)
    return mending_cost(
        opponents, [(players[i], players[j]) for i, j in matching if j < len(players)], bye, top
    )
