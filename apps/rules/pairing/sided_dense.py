"""The best round with sides, by one matching over every pair. For small fields."""

from collections.abc import Mapping
from random import Random

from apps.rules.field import Contender
from apps.rules.pairing.costs import TIE_BREAK_BITS, Round, cheapest_matching


def match_every_pair(
    players: list[Contender], bye_places: Mapping[str, int], posted: Mapping[str, str], rng: Random
) -> Round:
    """`bye_places` holds those who may have the bye: a lower place goes first, ahead of the gaps."""
    order = rng.sample(players, len(players))
    tables = (len(order) + 1) // 2
    points, surpluses = [player.points for player in order], [player.surplus for player in order]
    spread = max(surpluses) - min(surpluses)
    # One unit of each aim costs more than all the later aims together.
    move_cost = tables << TIE_BREAK_BITS
    gap_cost = (tables + 1) * move_cost if posted else move_cost
    place_cost = (tables * (max(points) - min(points)) ** 2 + 1) * gap_cost
    rematch_cost = (max(bye_places.values(), default=0) + 1) * place_cost
    side_cost = (tables + 1) * rematch_cost
    repeat_cost = (2 * spread * tables + 1) * side_cost

    edges = []
    for i, a in enumerate(order):
        for j, b in enumerate(order[:i]):
            # The squared surpluses of a table fall by twice the difference that its sides work against.
            evened, cost = abs(a.surplus - b.surplus), (a.points - b.points) ** 2 * gap_cost
            if b.id in a.met:
                cost += rematch_cost
                a_had_first, b_had_first = b.id in a.first_against, a.id in b.first_against
                if a_had_first and b_had_first:
                    cost += repeat_cost
                elif a_had_first or b_had_first:
                    evened = a.surplus - b.surplus if a_had_first else b.surplus - a.surplus
            if posted and posted.get(a.id) != b.id:
                cost += move_cost
            edges.append((i, j, cost + (spread - evened) * side_cost + rng.getrandbits(TIE_BREAK_BITS)))
        if a.id in bye_places:
            edges.append((i, len(order), bye_places[a.id] * place_cost + rng.getrandbits(TIE_BREAK_BITS)))
    matching = cheapest_matching(2 * tables, edges)
    pairs = [(order[i], order[j]) for i, j in matching if j < len(order)]
    return pairs, next((order[i] for i, j in matching if j == len(order)), None)
