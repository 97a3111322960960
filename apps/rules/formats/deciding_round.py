"""An extra round among tied players (§3.2.1)."""

from collections.abc import Collection, Sequence
from itertools import groupby

from apps.rules.field import Field
from apps.rules.formats.base import deciding_scores
from apps.rules.play import Play, Purpose
from apps.rules.sides import SideHistory
from apps.rules.standings import Standing


def level_on_points(play: Play, standings: Sequence[Standing]) -> list[list[str]]:
    """The sets of two or more present players whom only the tiebreakers keep apart, best first."""
    decided = deciding_scores(play, Purpose.LEVEL)
    present = [row for row in standings if row.player not in play.left]
    # In double elimination, first place may be out of the order of points.
    present.sort(key=lambda row: (row.record.points, decided.get(row.player, ())), reverse=True)
    sets = (
        list(rows) for _, rows in groupby(present, lambda row: (row.record.points, decided.get(row.player)))
    )
    return [[row.player for row in rows] for rows in sets if len(rows) > 1]


def deciding_field(play: Play, players: Collection[str]) -> Field:
    """Earlier deciding rounds count as meetings and byes here, though not in the standings."""
    contenders = {player.id: player for player in Field.of(play.records, players).players}
    for bout in (bout for _, bouts in play.deciding for bout in bouts):
        for player in contenders.keys() & {bout.a, bout.b}:
            found, opponent = contenders[player], bout.other(player)
            contenders[player] = (
                found._replace(met=found.met | {opponent})
                if opponent
                else found._replace(byes=found.byes + 1)
            )
    field = Field(tuple(contenders.values()))
    return SideHistory.of(play).onto(field) if play.has_sides else field
