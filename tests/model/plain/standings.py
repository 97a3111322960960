"""Points, tiebreakers and shared ranks (§3.2.0, and the appendix on ranking)."""

from fractions import Fraction

from tests.model.plain.matches import DRAW

WIN, LOSS, FLOOR = 3, 1, Fraction(33, 100)


def points_for(name, result):
    if result.winner == name:
        return WIN
    return LOSS if result.kind == "played" and result.winner != DRAW else 0


def mean(values):
    return sum(values) / len(values) if values else Fraction(0)


def figures(names, finished):
    """Each player's points, OMWP and OOMWP. `finished` holds pairs of a table and its result."""
    points, met, earned = dict.fromkeys(names, 0), {n: [] for n in names}, {n: [] for n in names}
    for table, result in finished:
        for name in table.players:
            points[name] += points_for(name, result)
            if result.kind == "played":
                met[name].append(table.other(name))
                earned[name].append(Fraction(points_for(name, result), WIN))
    rate = {name: max(mean(earned[name]), FLOOR) for name in names}
    omwp = {name: mean([rate[other] for other in met[name]]) for name in names}
    return {name: (points[name], omwp[name], mean([omwp[other] for other in met[name]])) for name in names}


def shared_ranks(merits):
    """1, 2, 2, 4."""
    return {name: 1 + sum(other > own for other in merits.values()) for name, own in merits.items()}
