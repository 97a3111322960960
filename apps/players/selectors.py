from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext

from apps.events.models import Event
from apps.events.refusals import Missing
from apps.players.models import Entry
from apps.players.names import search_key, sort_key


class Player(NamedTuple):
    """An entry as pages and the API show it."""

    id: int
    number: int
    name: str
    reading: str
    dropped: bool
    has_namesake: bool
    seed: int | None
    attended: bool

    @property
    def label(self) -> str:
        return f"{self.name} #{self.number}" if self.has_namesake else self.name

    @property
    def sort_key(self) -> tuple[str, str, int]:
        return *sort_key(self.name, self.reading), self.number

    @property
    def search_text(self) -> str:
        return f"{search_key(self.label)} {search_key(self.reading)}"


def players_of(
    event: Event, *, among: Collection[int] | None = None, with_removed: bool = False
) -> dict[int, Player]:
    """By id, in the order of entry. `among` narrows it to those players and their namesakes."""
    entries = Entry.objects.filter(event=event).order_by("number")
    if among is not None:
        entries = entries.filter(name__in=Entry.objects.filter(pk__in=among).values("name"))
    rows = list(
        (entries if with_removed else entries.live()).values_list(
            "id", "number", "name", "reading", "dropped_at", "seed", "attended_at"
        )
    )
    namesakes = Counter(row[2] for row in rows)
    return {
        pk: Player(
            pk,
            number,
            name,
            reading,
            dropped_at is not None,
            namesakes[name] > 1,
            seed,
            attended_at is not None,
        )
        for pk, number, name, reading, dropped_at, seed, attended_at in rows
    }


def entry_in(event: Event, entry_id: int) -> Entry:
    if entry := Entry.objects.live().filter(event=event, pk=entry_id).first():
        return entry
    raise Missing(gettext("There is no such player in this event."))
