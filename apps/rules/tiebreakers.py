"""Exact tiebreakers. Each is a mean over opponents, and then the mean of those means.

Values are integers over one common denominator: as exact as Fraction, and far quicker.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from apps.rules.errors import gettext_noop
from apps.rules.scoring import Record, Scoring


class Scaled(NamedTuple):
    numerators: dict[str, int]
    denominator: int


@dataclass(frozen=True)
class Tiebreakers:
    keys: tuple[str, str]
    strength: Callable[[Mapping[str, Record], Scoring], Scaled]
    are_rates: bool  # shown as percentages
    labels: tuple[str, str] = ("", "")  # column headings, the same in every language
    strength_name: str = ""  # of the figure that the first is a mean of
    explanation: str = ""

    def compute(self, records: Mapping[str, Record], scoring: Scoring) -> tuple[Scaled, Scaled]:
        first = _mean_over_opponents(records, self.strength(records, scoring))
        return first, _mean_over_opponents(records, first)


def win_rate(record: Record, scoring: Scoring) -> Fraction | None:
    """One player's win rate before the minimum applies; None before any match."""
    if not record.opponents:
        return Fraction(1) if record.byes else None
    points, matches = _counted(record, scoring.own_byes_counted)
    return Fraction(points, matches * scoring.win)


def _counted(record: Record, with_byes: bool) -> tuple[int, int]:
    if with_byes:
        return record.points, len(record.opponents) + record.byes
    return record.points - record.bye_points, len(record.opponents)


def _points_a_round(records: Mapping[str, Record], with_byes: bool) -> Scaled:
    """Only players who have had an opponent: nobody else enters a mean."""
    counted = {player: _counted(record, with_byes) for player, record in records.items() if record.opponents}
    scale = lcm(*{rounds for _, rounds in counted.values()})
    return Scaled({player: points * (scale // rounds) for player, (points, rounds) in counted.items()}, scale)


def _floored_win_rates(records: Mapping[str, Record], scoring: Scoring) -> Scaled:
    numerators, scale = _points_a_round(records, scoring.own_byes_counted)
    minimum_top, minimum_bottom = scoring.win_rate_floor.as_integer_ratio()
    least = minimum_top * scale * scoring.win
    raised = {player: max(value * minimum_bottom, least) for player, value in numerators.items()}
    return Scaled(raised, scale * scoring.win * minimum_bottom)


def _schedule_strengths(records: Mapping[str, Record], scoring: Scoring) -> Scaled:
    return _points_a_round(records, with_byes=True)


def _mean_over_opponents(records: Mapping[str, Record], values: Scaled) -> Scaled:
    scale = lcm(*{len(record.opponents) or 1 for record in records.values()})
    value_of = values.numerators.__getitem__
    means = {
        player: sum(map(value_of, record.opponents)) * (scale // (len(record.opponents) or 1))
        for player, record in records.items()
    }
    return Scaled(means, values.denominator * scale)


OPPONENT_WIN_RATES = Tiebreakers(
    ("omwp", "oomwp"),
    _floored_win_rates,
    are_rates=True,
    labels=("OMWP", "OOMWP"),
    strength_name=gettext_noop("Win rate"),
    explanation=gettext_noop(
        "Ties are broken by OMWP (the opponents' mean win rate), then OOMWP (their mean OMWP). "
        "Players level on all three share the rank."
    ),
)
STRENGTH_OF_SCHEDULE = Tiebreakers(
    ("sos", "esos"),
    _schedule_strengths,
    are_rates=False,
    labels=("SoS", "eSoS"),
    strength_name=gettext_noop("Points a round"),
    explanation=gettext_noop(
        "Ties are broken by SoS (the opponents' mean points a round), then eSoS (their mean SoS). "
        "Players level on all three share the rank."
    ),
)
