"""Who may have the bye (§3.2.0)."""

from apps.rules.field import Contender
from apps.rules.pairing.costs import cheapest_matching


def with_fewest_byes(players: list[Contender]) -> list[Contender]:
    fewest = min(player.byes for player in players)
    return [player for player in players if player.byes == fewest]


def bye_candidates(players: list[Contender]) -> list[Contender]:
    eligible = with_fewest_byes(players)
    lowest = min(player.points for player in eligible)
    return [player for player in eligible if player.points == lowest]


def first_with_fewest_rematches(
    players: list[Contender], candidates: list[Contender]
) -> tuple[Contender, int]:
    """The earliest candidate whose bye leaves the fewest rematches, and how many that is.

    One matching decides it: the bye is an extra node, and a later candidate costs a little more.
    Rematches are forced only in fields under twice the rounds played, so the graph stays small.
    """
    bye_node = len(players)
    index = {player.id: i for i, player in enumerate(players)}
    edges = [(index[candidate.id], bye_node, place) for place, candidate in enumerate(candidates)]
    for i, player in enumerate(players):
        edges += [(i, j, len(candidates) if players[j].id in player.met else 0) for j in range(i)]
    matching = cheapest_matching(bye_node + 1, edges)
    holder = next(players[i] for i, j in matching if j == bye_node)
    return holder, sum(players[j].id in players[i].met for i, j in matching if j != bye_node)
