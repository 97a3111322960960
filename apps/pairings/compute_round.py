"""Has the rules engine pair a round, and turns its pairings into matches to store."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from apps.infra import progress
from apps.infra.progress import Phase
from apps.pairings.models import Match
from apps.pairings.selectors.pairing_input import ToPair
from apps.pairings.sides import in_seat_order
from apps.pairings.storage import NewMatch
from apps.rules.engine import checked_pairings, checked_round
from apps.rules.field import Reason
from apps.rules.formats import Format
from apps.rules.formats.deciding_round import deciding_field
from apps.rules.pairing import ENGINE_VERSION
from apps.rules.play import Bye, Draw, digest_of
from apps.rules.results import Outcome
from apps.rules.results_file import AsPaired, as_paired_to_json


class DrawnRound(NamedTuple):
    """A round that has been paired, and is not stored yet."""

    digest: str
    matches: list[NewMatch]
    notes: list[str]
    as_paired: list[dict[str, Any]]
    fields: list[ToPair]  # what it was paired from
    last_write: object = None  # of the event, before those were read


def compute_round(
    format_: Format, fields: Sequence[ToPair], seed: int, side_keys: Sequence[str] = ()
) -> DrawnRound:
    """Each field is paired from the next seed, and its tables follow on from the last field's."""
    progress.note(Phase.PAIRING)
    draws = [_pair_field(format_, field, seed + index) for index, field in enumerate(fields)]
    progress.note(Phase.SAVING)
    tables: list[NewMatch] = []
    byes: list[NewMatch] = []
    for field, draw in zip(fields, draws, strict=True):
        offset = len(tables)
        tables += [
            NewMatch(
                (int(t.a), int(t.b)),
                offset + t.number,
                reasons=t.reasons,
                slot=t.slot,
                group=field.group,
                sides=in_seat_order(side_keys, t.a, t.first_side),
            )
            for t in draw.tables
        ]
        byes += [
            NewMatch(
                (int(bye.player),),
                None,
                Match.Kind.BYE,
                Outcome.BYE,
                None,
                bye.reasons,
                bye.slot,
                field.group,
            )
            for bye in draw.byes
        ]
    return DrawnRound(
        digest_of(fields),
        tables + byes,
        list(dict.fromkeys(note for draw in draws for note in draw.notes)),
        [as_paired_to_json(AsPaired(*draw.swiss, ENGINE_VERSION)) for draw in draws if draw.swiss],
        list(fields),
    )


def _pair_field(format_: Format, field: ToPair, seed: int) -> Draw:
    if field.resting:
        return _pair_around_awarded_byes(format_, field, seed)
    if field.level is None:
        return checked_pairings(format_, field.play, seed)
    level = deciding_field(field.play, field.level)
    return Draw.of(level, checked_round(level, seed)[0])


def _pair_around_awarded_byes(format_: Format, field: ToPair, seed: int) -> Draw:
    play = replace(field.play, left={**field.play.left, **dict.fromkeys(field.resting, 0)})
    rest = format_.field_of(play)
    assert rest is not None, "byes are awarded only where there is a field"
    if len(rest.players) > 1:
        draw = checked_pairings(format_, play, seed)
    else:
        draw = Draw(byes=tuple(Bye(player.id, (Reason.BYE_LOWEST,)) for player in rest.players))
    return replace(
        draw, byes=draw.byes + tuple(Bye(player, (Reason.BYE_AWARDED,)) for player in field.resting)
    )
