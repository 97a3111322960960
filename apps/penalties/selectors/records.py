"""Penalties, the watch list and who must stay outside. For staff only."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from apps.events.models import Event
from apps.pairings.models import Seat
from apps.pairings.selectors.losses import pending_forfeits
from apps.penalties.models import Penalty, Removal, Watch
from apps.players.models import Entry
from apps.players.names import search_key
from apps.rules.penalties import INFRACTIONS, REPORTED_FROM, Suggestion, suggest


def penalties_of(event: Event) -> QuerySet[Penalty]:
    return _with_names(Penalty.objects.filter(event=event))


def _with_names(penalties: QuerySet[Penalty]) -> QuerySet[Penalty]:
    named = penalties.select_related(
        "event", "entry", "person", "given_by", "match__round", "forfeit__match__round"
    )
    return named.defer("match__round__as_paired", "forfeit__match__round__as_paired").order_by("-id")


def last_penalty_of(event: Event) -> int:
    return int(Penalty.objects.filter(event=event).aggregate(last=Max("id"))["last"] or 0)


def pending_among(event: Event) -> set[int]:
    """The ids of the forfeits that wait for a next match."""
    return set(pending_forfeits(event.pk).values_list("id", flat=True))


def records_of(event: Event, entry_ids: Collection[int]) -> dict[int, list[Penalty]]:
    """By entry: this event's penalties, and those from warning up at the organization's other events."""
    entry_of = dict(Entry.objects.filter(pk__in=entry_ids).values_list("person", "id"))
    shown = Q(event=event) | Q(event__organization=event.organization_id, level__gte=REPORTED_FROM)
    records: dict[int, list[Penalty]] = defaultdict(list)
    for penalty in _with_names(Penalty.objects.in_force().filter(shown, person__in=entry_of)):
        records[entry_of[penalty.person_id]].append(penalty)
    return records


def suggestion_for(
    event: Event, entry_id: int | None, infraction: str, minutes_late: int | None
) -> Suggestion:
    """Without an entry, for a spectator. Only this event's penalties make a repeat."""
    own = Penalty.objects.in_force().filter(event=event, entry=entry_id or 0)
    earlier = own.values_list("infraction", "level")
    return suggest(INFRACTIONS[infraction], earlier, minutes_late, is_spectator=entry_id is None)


def repeat_levels(event: Event) -> dict[int, dict[str, int]]:
    """By entry and infraction: the least level to suggest, after what this event has seen of it."""
    earlier: dict[int, list[tuple[str, int]]] = defaultdict(list)
    given = Penalty.objects.in_force().filter(event=event).exclude(entry=None)
    for entry_id, infraction, level in given.values_list("entry", "infraction", "level"):
        earlier[entry_id].append((infraction, level))
    return {
        entry_id: {key: int(suggest(INFRACTIONS[key], own).level) for key, _ in own}
        for entry_id, own in earlier.items()
    }


class Watched(NamedTuple):
    watch: Watch
    table: int | None  # in the running round
    match: int | None


def watched_people(event: Event) -> list[Watched]:
    watches = Watch.objects.filter(event=event, ended_at=None)
    seats = Seat.objects.filter(
        entry__in=watches.values("entry"),
        round__published_at__isnull=False,
        round__closed_at=None,
        match__table__isnull=False,
        ended_at=None,
        voided_at=None,
    )
    seated: dict[int | None, tuple[int | None, int | None]] = {
        entry_id: (table, match)
        for entry_id, table, match in seats.values_list("entry", "match__table", "match")
    }
    return [
        Watched(watch, *seated.get(watch.entry_id, (None, None)))
        for watch in watches.select_related("entry", "person").order_by("id")
    ]


def removals_of(event: Event) -> list[Removal]:
    return list(
        Removal.objects.filter(event=event, ended_at=None).select_related("entry", "person").order_by("id")
    )


class EjectedPerson(NamedTuple):
    name: str
    is_ejected: bool  # otherwise removed, with no penalty
    like_names: list[int]  # the numbers of other entries that may be the same person


def kept_out(event: Event) -> list[EjectedPerson]:
    """Whom the desk must not let in (§8.10, §10.1.7)."""
    ejected = (
        Penalty.objects.in_force().filter(event=event, is_ejected=True).select_related("entry", "person")
    )
    rows: list[Penalty | Removal] = [*removals_of(event), *ejected]
    if not (people := {row.person_id: row for row in rows}):
        return []
    numbers: dict[str, list[int]] = defaultdict(list)
    others = Entry.objects.listed().filter(event=event).exclude(person__in=people)
    for name, number in others.values_list("name", "number"):
        numbers[search_key(name)].append(number)
    return [
        EjectedPerson(row.name, isinstance(row, Penalty), numbers[search_key(row.name)])
        for row in people.values()
    ]
