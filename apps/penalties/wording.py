from collections.abc import Collection, Iterable

from django.utils.translation import gettext

from apps.penalties.effects import Remainder
from apps.penalties.models import Penalty
from apps.rules.penalties import Level


def describe_effect(penalty: Penalty, pending: Collection[int]) -> str:
    """`pending` holds the ids of the forfeits that wait for a next match."""
    if penalty.status != Penalty.Status.GIVEN:
        return str(Penalty.Status(penalty.status).label)
    is_pending = penalty.forfeit_id in pending and not penalty.mark_id
    has_left = is_pending and penalty.entry is not None and penalty.entry.dropped_at is not None
    effects = [
        (is_pending and not has_left, gettext("It applies to their next match.")),
        (has_left, gettext("They have left the event, so it applies only if they come back.")),
        (
            penalty.forfeit_id and not is_pending and penalty.level == Level.GAME_LOSS,
            gettext("The game is lost."),
        ),
        (
            penalty.forfeit_id and not is_pending and penalty.level > Level.GAME_LOSS,
            gettext("The match is lost."),
        ),
        (penalty.mark_id, gettext("They are out of the event.")),
        (penalty.level == Level.NO_PRIZES, gettext("They lose their rank and every prize.")),
        (penalty.is_ejected, gettext("They must leave the venue.")),
    ]
    return " ".join(text for holds, text in effects if holds)


def describe_remainders(remainders: Iterable[str]) -> list[str]:
    texts = {
        Remainder.RESULT: gettext(
            "The match's result stays, since play has gone on. Correct it if it should change."
        ),
        Remainder.DROP: gettext(
            "The player stays out: the event has gone on without them, or another penalty holds. "
            "Where there is still a way back, use Bring back or the desk."
        ),
        Remainder.MISSED_ROUNDS: gettext(
            "The player is back, with no points for the rounds that they missed."
        ),
    }
    return [texts[Remainder(remainder)] for remainder in remainders]
