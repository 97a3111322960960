"""Seats one group of players on equal points without a rematch."""

from random import Random

from apps.rules.field import Contender

_SHUFFLES = 30


def seat_group(
    players: list[Contender], outside: list[Contender | None], rng: Random
) -> list[Contender] | None:
    """An order in which the first players face `outside` and the rest pair off as neighbours.

    None in `outside` is a seat that its own group fills later. Gives None if no order was found.
    """
    order = list(players)
    for _ in range(_SHUFFLES):
        rng.shuffle(order)
        if all(map(may_meet, order, outside)) and all(
            may_meet(order[i], order[i + 1]) for i in range(len(outside), len(order), 2)
        ):
            return order
    is_seated = _fill_ports(order, outside) and _swap_out_rematches(order, start=len(outside))
    return order if is_seated else None


def may_meet(player: Contender, opponent: Contender | None) -> bool:
    return opponent is None or opponent.id not in player.met


def _fill_ports(order: list[Contender], outside: list[Contender | None]) -> bool:
    for port, opponent in enumerate(outside):
        found = next((i for i in range(port, len(order)) if may_meet(order[i], opponent)), None)
        if found is None:
            return False
        order[port], order[found] = order[found], order[port]
    return True


def _swap_out_rematches(order: list[Contender], start: int) -> bool:
    for seat in range(start, len(order), 2):
        if may_meet(order[seat], order[seat + 1]):
            continue
        for other in range(start, len(order)):
            across = start + ((other - start) ^ 1)
            if (
                other not in (seat, seat + 1)
                and may_meet(order[seat], order[other])
                and may_meet(order[seat + 1], order[across])
            ):
                order[seat + 1], order[other] = order[other], order[seat + 1]
                break
        else:
            return False
    return True
