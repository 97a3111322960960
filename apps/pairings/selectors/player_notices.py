"""What staff have lately decided about a player, who would not otherwise notice it (§5.3.1)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from apps.events.models import Event
from apps.pairings.models import Amendment, Objection, Round
from apps.pairings.selectors.tables import SEAT_OUTCOMES


class Correction(NamedTuple):
    round: int
    outcome: str  # as it is now, from the player's side


class PlayerNotices(NamedTuple):
    corrections: tuple[Correction, ...] = ()
    is_dismissed: bool = False  # their latest objection was closed with no change


def notices_of(event: Event, rounds: Sequence[Round]) -> dict[int, PlayerNotices]:
    """By player. It lasts through the next round, since that may be published a moment later."""
    since = (rounds[-2].published_at if rounds[1:] else None) or event.created_at
    corrected: dict[int, dict[int, str]] = defaultdict(dict)
    amendments = Amendment.objects.filter(
        round__in=rounds, kind=Amendment.Kind.CORRECTED, created_at__gte=since
    ).order_by("id")
    for number, tables in amendments.values_list("round__number", "after"):
        for table in tables:
            result = table.get("result")
            outcomes = SEAT_OUTCOMES[result["kind"], result["outcome"]] if result else ("", "")
            for player, outcome in zip(table["entries"], outcomes, strict=False):
                corrected[player][number] = outcome
    objections = event.objections.filter(created_at__gte=since).order_by("id")
    endings = dict(objections.values_list("entry_id", "ending"))
    dismissed = {player for player, ending in endings.items() if ending == Objection.Ending.DISMISSED}
    return {
        player: PlayerNotices(
            tuple(Correction(*found) for found in sorted(corrected[player].items()) if found[1]),
            player in dismissed,
        )
        for player in corrected.keys() | dismissed
    }
