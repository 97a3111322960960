"""What a player is told of calls and penalties: their own, and nothing that a judge wrote."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.utils.translation import gettext

from apps.events.models import Event
from apps.pairings.models import Forfeit, Match, Seat
from apps.pairings.selectors.losses import pending_forfeits
from apps.penalties.models import Call, Extension, Penalty
from apps.penalties.models.penalty import describe_level
from apps.rules.penalties import INFRACTIONS, Level


class Note(NamedTuple):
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
    games_lost: int = 0  # by penalty
    games_given: int = 0  # the opponent's


class Told(NamedTuple):
    notes: tuple[Note, ...] = ()
    match: int | None = None
    at_table: AtTable = AtTable()


def told_of(event: Event) -> dict[int, Told]:
    """By entry, for those who have anything to be told."""
    pending = set(pending_forfeits(event.pk).filter(entry__dropped_at=None).values_list("id", flat=True))
    notes: dict[int, list[Note]] = defaultdict(list)
    given = Penalty.objects.in_force().filter(event=event).exclude(entry=None).order_by("id")
    for entry_id, forfeit_id, level, is_ejected, infraction in given.values_list(
        "entry_id", "forfeit_id", "level", "is_ejected", "infraction"
    ):
        notes[entry_id].append(Note(level, is_ejected, infraction, forfeit_id in pending))
    told = {entry_id: Told(tuple(own)) for entry_id, own in notes.items()}
    for entry_id, match_id, at_table in _at_tables(event):
        told[entry_id] = Told(tuple(notes[entry_id]), match_id, at_table)
    return told


def _at_tables(event: Event) -> list[tuple[int, int, AtTable]]:
    running = Match.objects.filter(round__event=event, round__closed_at=None, voided_at=None, ended_at=None)
    asked = Call.objects.filter(match__in=running).exclude(state=Call.State.WITHDRAWN).order_by("id")
    calls = {pk: (state, caller) for pk, state, caller in asked.values_list("match", "state", "entry")}
    minutes = Counter[int]()
    granted = Extension.objects.filter(match__in=running, state=Extension.State.GRANTED)
    for match_id, more in granted.values_list("match", "minutes"):
        minutes[match_id] += more
    lost: dict[int, list[int]] = defaultdict(list)
    forfeits = Forfeit.objects.filter(match__in=running, is_match=False, voided_at=None)
    for match_id, entry_id in forfeits.values_list("match", "entry"):
        lost[match_id].append(entry_id)
    rows = []
    seats = Seat.objects.filter(match__in={*calls, *minutes, *lost}, voided_at=None)
    for entry_id, match_id in seats.values_list("entry", "match"):
        (state, caller), own = calls.get(match_id, ("", None)), lost[match_id].count(entry_id)
        at_table = AtTable(state, caller == entry_id, minutes[match_id], own, len(lost[match_id]) - own)
        rows.append((entry_id, match_id, at_table))
    return rows
