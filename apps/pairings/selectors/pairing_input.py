"""What the next round has to pair. Its digest tells whether a computed round or a draft still holds."""

from collections.abc import Collection
from typing import NamedTuple

from apps.events.models import Event
from apps.pairings.models import AwardedBye, Round, Stage
from apps.pairings.selectors.cut import preview_cut
from apps.pairings.selectors.history import plays_of
from apps.pairings.selectors.seating import awarded_byes_of
from apps.pairings.selectors.stages import top_cut_of
from apps.rules.formats.deciding_round import level_on_points
from apps.rules.play import Play, Purpose


class ToPair(NamedTuple):
    group: int  # its number
    play: Play
    level: list[str] | None = None  # in a deciding round, the only players
    resting: tuple[str, ...] = ()  # those who were awarded a bye in this round


def fields_to_pair(
    event: Event, stage: Stage, purpose: str, level_points: Collection[int] = ()
) -> list[ToPair]:
    if purpose == Purpose.TIE:
        if (top_cut := top_cut_of(event)) is None:
            return []
        preview = preview_cut(event, stage, top_cut)
        return [ToPair(tie.group + 1, preview.plays[tie.group], tie.players) for tie in preview.cut.ties]
    if purpose == Purpose.LEVEL:
        return [found for points, found in level_fields(event, stage) if points in level_points]
    plays = enumerate(plays_of(event, stage), start=1)
    awarded = [] if stage.is_top_cut else awarded_byes_of(event)
    if awarded:
        number = Round.objects.published().filter(event=event).count() + 1  # deciding rounds have numbers too
        awarded = [bye for bye in awarded if bye.round_number == number]
    return [
        ToPair(group, play, None, _resting(stage, play, awarded))
        for group, play in plays
        if not stage.rules.is_over(play)
    ]


def _resting(stage: Stage, play: Play, awarded: list[AwardedBye]) -> tuple[str, ...]:
    due = {str(bye.entry_id) for bye in awarded}
    field = stage.rules.field_of(play) if due else None
    return tuple(player.id for player in field.players if player.id in due) if field else ()


def level_fields(event: Event, stage: Stage) -> list[tuple[int, ToPair]]:
    """Each set of players who are level on points, with those points."""
    return [
        (play.records[level[0]].points, ToPair(group, play, level))
        for group, play in enumerate(plays_of(event, stage), start=1)
        for level in level_on_points(play, stage.rules.standings(play))
    ]
