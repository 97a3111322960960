"""Checks a round of any format from its play alone, without the format's own code."""

from collections import Counter
from collections.abc import Callable, Iterator

from apps.rules.checker.knockouts import double_bracket_faults, redrawn_faults, single_bracket_faults
from apps.rules.checker.queue import queue_faults
from apps.rules.checker.sides import side_faults, with_side_counts
from apps.rules.checker.swiss import check_round
from apps.rules.checker.verdict import Fault, FaultKind, Verdict
from apps.rules.field import Contender, Field
from apps.rules.play import Draw, Play


def check_draw(format_key: str, play: Play, draw: Draw, *, holds_leaders: bool = True) -> Verdict:
    faults = tuple(_seating_faults(play, draw))
    if not faults and format_key in _FIELDS_BY_POINTS:
        field = _FIELDS_BY_POINTS[format_key](play)
        field = with_side_counts(field, play) if play.has_sides else field
        faults = tuple(_as_swiss(field, draw, holds_leaders=holds_leaders))
    elif not faults:
        faults = tuple(_CHECKS[format_key](play, draw))
    if play.has_sides and not faults:
        everyone = Field(tuple(Contender(player, 0) for player in play.seeds))
        faults = tuple(side_faults(with_side_counts(everyone, play), draw.tables, _chosen_at(play, draw)))
    return Verdict(faults)


def _chosen_at(play: Play, draw: Draw) -> set[int]:
    """The tables of a cut whose higher seed has yet to play in it, and so may take either side."""
    if not play.options.is_top_cut:
        return set()
    games = (b for b in play.bouts() if b.b and b.first_side and not (b.result and b.result.absent))
    played = {player for bout in games for player in (bout.a, bout.b)}
    return {t.number for t in draw.tables if min(t.a, t.b, key=play.seeds.__getitem__) not in played}


def _seating_faults(play: Play, draw: Draw) -> Iterator[Fault]:
    seated = [player for table in draw.tables for player in (table.a, table.b)] + [
        bye.player for bye in draw.byes
    ]
    for player, seats in Counter(seated).items():
        if player not in play.seeds or player in play.left:
            yield Fault(FaultKind.SEATING, None, f"{player} is seated but is not in the field")
        elif seats > 1:
            yield Fault(FaultKind.SEATING, None, f"{player} is seated twice")
    if len({table.number for table in draw.tables}) < len(draw.tables):
        yield Fault(FaultKind.SEATING, None, "two matches share a table")


def _as_swiss(field: Field, draw: Draw, *, holds_leaders: bool = True) -> Iterator[Fault]:
    byes = [bye.player for bye in draw.byes]
    return iter(check_round(field, draw.tables, byes, holds_leaders=holds_leaders).faults)


def _swiss_field(play: Play) -> Field:
    after = max(0, (play.options.planned_rounds or 0) - len(play.rounds) - 1)
    return Field.of(play.records, play.present, after)


def _double_elimination_field(play: Play) -> Field:
    losses = {p: r.losses + play.options.draw_is_loss * r.draws for p, r in play.records.items()}
    return Field.of(play.records, [player for player in play.present if losses[player] <= 1])


def _meetings(play: Play) -> dict[str, list[str | None]]:
    """Whom each player was paired with; None for a bye."""
    met: dict[str, list[str | None]] = {player: [] for player in play.seeds}
    for bout in play.bouts():
        met[bout.a].append(bout.b)
        if bout.b:
            met[bout.b].append(bout.a)
    return met


def _random_faults(play: Play, draw: Draw) -> Iterator[Fault]:
    met = _meetings(play)
    players = (Contender(p, 0, met[p].count(None), frozenset(filter(None, met[p]))) for p in play.present)
    return _as_swiss(Field(tuple(players)), draw)


def _round_robin_faults(play: Play, draw: Draw) -> Iterator[Fault]:
    met = _meetings(play)
    for table in draw.tables:
        if table.b in met[table.a]:
            yield Fault(FaultKind.REMATCH, table.number, f"{table.a} and {table.b} have met")
    if 2 * len(draw.tables) + len(draw.byes) != len(play.present):
        yield Fault(FaultKind.SEATING, None, "someone in the field has no seat")
    if len(draw.byes) > len(play.left) + len(play.seeds) % 2:
        yield Fault(FaultKind.BYE, None, "there are more byes than missing opponents")


def _nothing_to_pair(play: Play, draw: Draw) -> Iterator[Fault]:
    if draw.tables or draw.byes:
        yield Fault(FaultKind.SEATING, None, "this format pairs nobody")


_FIELDS_BY_POINTS = {"swiss": _swiss_field, "double_elimination": _double_elimination_field}
_CHECKS: dict[str, Callable[[Play, Draw], Iterator[Fault]]] = {
    "round_robin": _round_robin_faults,
    "single_bracket": single_bracket_faults,
    "single_redrawn": redrawn_faults,
    "double_bracket": double_bracket_faults,
    "random": _random_faults,
    "winner_stays": lambda play, draw: queue_faults(play, draw, winner_stays=True),
    "loser_stays": lambda play, draw: queue_faults(play, draw, winner_stays=False),
    "free_play": _nothing_to_pair,
    "none": _nothing_to_pair,
}
