"""Who may have a prize (§6.3, §8.6, §10.1.5, §10.1.6)."""

from enum import StrEnum, auto
from typing import NamedTuple

from django.utils.translation import gettext

from apps.events.models import Event
from apps.events.staff_list import staff_of
from apps.pairings.models import Seat
from apps.pairings.selectors.stages import first_stage
from apps.penalties.models import Penalty
from apps.players.models import Entry
from apps.players.names import search_key
from apps.players.selectors import Player, players_of
from apps.prizes.models import Prize
from apps.rules.penalties import Level


class Bar(StrEnum):
    """Why a player cannot have a prize."""

    NO_PRIZES = auto()
    ABSENT = auto()
    DROPPED = auto()

    @property
    def label(self) -> str:
        return {
            Bar.NO_PRIZES: gettext("Disqualification without prizes"),
            Bar.ABSENT: gettext("Did not take part"),
            Bar.DROPPED: gettext("Dropped"),
        }[self]


class Caution(StrEnum):
    """§8.6 asks for care with prizes for staff who played, and for their opponents."""

    STAFF = auto()
    NAMED_LIKE_STAFF = auto()
    PLAYED_STAFF = auto()

    @property
    def label(self) -> str:
        return {
            Caution.STAFF: gettext("On the staff"),
            Caution.NAMED_LIKE_STAFF: gettext("Named like staff"),
            Caution.PLAYED_STAFF: gettext("Played against staff"),
        }[self]


class Candidate(NamedTuple):
    player: Player
    took_part: bool
    is_disqualified: bool
    loses_prizes: bool
    caution: Caution | None

    def bar_from(self, prize: Prize) -> Bar | None:
        if self.loses_prizes:
            return Bar.NO_PRIZES
        # Only level 6 costs prizes, so level 5 is no drop here. A lot is among those who are still there.
        if self.is_disqualified and prize.basis != Prize.Basis.LOT:
            return None
        if not self.took_part:
            return Bar.ABSENT
        return Bar.DROPPED if self.player.dropped and not prize.includes_drops else None


def candidates_of(event: Event) -> dict[int, Candidate]:
    """Everyone with a place, by id."""
    players, has_matches = players_of(event), first_stage(event).rules.has_matches
    penalties = Penalty.objects.in_force().filter(event=event, level__gte=Level.DISQUALIFICATION)
    levels = set(penalties.values_list("entry", "level"))
    seats = Seat.objects.filter(entry__event=event, voided_at=None, round__published_at__isnull=False)
    left_after_playing = set(seats.exclude(entry__dropped_at=None).values_list("entry", flat=True))
    staff = staff_of(event)
    accounts, names = {person.id for person in staff}, {search_key(person.name) for person in staff}
    owners = Entry.objects.live().filter(event=event).values_list("id", "account", "person__user")
    playing = {pk for pk, *own in owners if accounts.intersection(own)}
    met = seats.filter(match__in=seats.filter(entry__in=playing).values("match")).values_list(
        "entry", flat=True
    )
    cautions = (
        dict.fromkeys(met, Caution.PLAYED_STAFF)
        | {pk: Caution.NAMED_LIKE_STAFF for pk, player in players.items() if search_key(player.name) in names}
        | dict.fromkeys(playing, Caution.STAFF)
    )
    return {
        pk: Candidate(
            player,
            took_part=(not player.dropped or pk in left_after_playing) if has_matches else player.attended,
            is_disqualified=(pk, Level.DISQUALIFICATION) in levels or (pk, Level.EJECTION) in levels,
            loses_prizes=(pk, Level.NO_PRIZES) in levels,
            caution=cautions.get(pk),
        )
        for pk, player in players.items()
    }
