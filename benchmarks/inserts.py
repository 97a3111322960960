"""Storing a large event's players and one round with `apps.infra.bulk`, against Django's `bulk_create`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.figure import Figure, in_ms, median_ratio, timed
from benchmarks.run_context import Setting, before_round_nine

PLAYERS = 8192
RUNS = 5


def inserts_vs_bulk_create(setting: Setting) -> Iterator[Figure]:
    setting.load_django()
    from django.db import connection, transaction

    from apps.events.models import Event
    from apps.infra.bulk import insert_objects, insert_rows
    from apps.pairings.models import Match, Round, Seat
    from apps.players.models import Entry, Person
    from benchmarks.events import Championship

    players = setting.size(PLAYERS)
    event = Event.objects.get(slug=Championship(before_round_nine(players)).slug)
    last = Round.objects.filter(event=event).latest("number")
    # The columns that the services give. Each set of rows is stored beside the originals, and rolled back.
    people = list(Person.objects.filter(entries__event=event).values("organization_id", "name", "reading"))
    matches = list(last.matches.values("round_id", "group_id", "table", "kind", "slot", "reasons"))
    seats = list(last.seats.values("match_id", "round_id", "entry_id", "position", "side", "chooses_side"))

    def create_rows(model: Any, rows: list[dict[str, Any]]) -> list[int]:
        return [made.pk for made in model.objects.bulk_create(model(**row) for row in rows)]

    def store_players(rows: Callable[..., list[int]], objects: Callable[..., object]) -> None:
        new = enumerate(rows(Person, people), start=players + 1)
        objects([Entry(event=event, person_id=pk, number=number, name=f"P{number}") for number, pk in new])

    def store_round(rows: Callable[..., list[int]]) -> None:
        rows(Match, matches)
        rows(Seat, seats)

    def seconds(work: Callable[[], None]) -> float:
        with transaction.atomic():
            for originals in (Seat.objects.filter(round=last), Match.objects.filter(round=last)):
                originals.update(voided_at=last.created_at)
            taken = timed(work)[1]
            transaction.set_rollback(True)
        return taken

    for key, own, django in (
        ("round", partial(store_round, insert_rows), partial(store_round, create_rows)),
        (
            "players",
            partial(store_players, insert_rows, insert_objects),
            partial(store_players, create_rows, Entry.objects.bulk_create),
        ),
    ):
        ours, theirs = zip(*((seconds(own), seconds(django)) for _ in range(RUNS)), strict=True)
        detail = f"{in_ms(theirs)} bulk_create, {in_ms(ours)} ours; {players} players, median of {RUNS}"
        detail += f"; {connection.display_name}"
        yield Figure(f"{key}_insert_vs_bulk_create", median_ratio(theirs, ours), detail, at_least=2)
