"""What a player is told of calls and penalties: their own, and nothing that a judge wrote."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.utils.translation import gettext

from apps.events.models import Event
from apps.pairings.models import Match, Seat
from apps.pairings.selectors.losses import losses_by_match, pending_forfeits
from apps.penalties.models import Extension, Penalty
from apps.penalties.models.penalty import describe_level
from apps.penalties.selectors.calls import foremost_calls
from apps.rules.match_result import Loss
from apps.rules.penalties import INFRACTIONS, Level


class PenaltyNotice(NamedTuple):
    level: int
    is_ejected: bool
    infraction: str
    is_pending: bool  # it takes the next match

    @property
    def level_name(self) -> str:
        return describe_level(self.level, self.is_ejected)

    @property
    def infraction_name(self) -> str:
        return gettext(INFRACTIONS[self.infraction].name)

    @property
    def clause(self) -> str:
        return Level(self.level).clause


class AtTable(NamedTuple):
    call: str = ""  # the state of the latest
    is_caller: bool = False
    extension: int = 0  # minutes
    losses: tuple[Loss, ...] = ()  # by penalty, with this player as seat `a`

    @property
    def games_lost(self) -> int:
        return sum(Seat.A in loss.seats for loss in self.losses if not loss.is_match)

    @property
    def games_given(self) -> int:
        return sum(Seat.B in loss.seats for loss in self.losses if not loss.is_match)


class JudgingStatus(NamedTuple):
    notes: tuple[PenaltyNotice, ...] = ()
    match: int | None = None
    at_table: AtTable = AtTable()


def judging_status_of(event: Event) -> dict[int, JudgingStatus]:
    """By entry, for those who have anything to be told."""
    pending = set(pending_forfeits(event.pk).filter(entry__dropped_at=None).values_list("id", flat=True))
    notes: dict[int, list[PenaltyNotice]] = defaultdict(list)
    given = Penalty.objects.in_force().filter(event=event).exclude(entry=None).order_by("id")
    for entry_id, forfeit_id, level, is_ejected, infraction in given.values_list(
        "entry_id", "forfeit_id", "level", "is_ejected", "infraction"
    ):
        notes[entry_id].append(PenaltyNotice(level, is_ejected, infraction, forfeit_id in pending))
    statuses = {entry_id: JudgingStatus(tuple(own)) for entry_id, own in notes.items()}
    for entry_id, match_id, at_table in _at_tables(event):
        statuses[entry_id] = JudgingStatus(tuple(notes[entry_id]), match_id, at_table)
    return statuses


def _at_tables(event: Event) -> list[tuple[int, int, AtTable]]:
    running = Match.objects.filter(round__event=event, round__closed_at=None, voided_at=None, ended_at=None)
    calls = {pk: (call.state, call.entry_id) for pk, call in foremost_calls(event, running).items()}
    minutes = Counter[int]()
    granted = Extension.objects.filter(match__in=running, state=Extension.State.GRANTED)
    for match_id, more in granted.values_list("match", "minutes"):
        minutes[match_id] += more
    losses, rows = losses_by_match(running), []
    seats = Seat.objects.filter(match__in={*calls, *minutes, *losses}, voided_at=None)
    for entry_id, match_id, position in seats.values_list("entry", "match", "position"):
        state, caller = calls.get(match_id, ("", None))
        own = tuple(loss.mirrored if position else loss for loss in losses.get(match_id, ()))
        rows.append((entry_id, match_id, AtTable(state, caller == entry_id, minutes[match_id], own)))
    return rows
