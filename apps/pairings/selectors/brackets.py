"""A knockout's bracket, with the boxes that nobody will ever stand in left out."""

from apps.events.models import Event
from apps.pairings.models import Round, Stage
from apps.pairings.selectors.history import plays_of
from apps.pairings.selectors.stages import public_stages
from apps.rules.formats.base import Box
from apps.rules.play import Section


def public_knockout(event: Event) -> Stage | None:
    """Until a round is published, a bracket is a draft."""
    stage = public_stages(event)[-1]
    return (
        stage if stage.rules.is_knockout and Round.objects.published().filter(stage=stage).exists() else None
    )


def bracket_of(event: Event, stage: Stage) -> tuple[list[Box], dict[str, int]]:
    """The boxes, and each player's seed."""
    (play,) = plays_of(event, stage)
    return [box for box in stage.rules.bracket(play) if _is_used(box)], dict(play.seeds)


def _is_used(box: Box) -> bool:
    filled = sum(bool(corner.player) or corner.is_pending for corner in box.corners)
    is_second_final = box.slot.section is Section.FINAL and box.slot.level == 2
    return filled > is_second_final
