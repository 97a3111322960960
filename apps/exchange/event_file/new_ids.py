"""Gives imported rows new ids that sort as the old ones did, since random choices depend on that order."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice

from django.db import connection, models

from apps.rules.random_order import seat_that_chooses


def free_ids(model: type[models.Model], expected: int) -> Iterator[int]:
    """Rising, without end. Only inside the gate: on SQLite it is the write lock that holds them."""
    table = model._meta.db_table
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
            last = cursor.fetchone()[0]
        yield from count(last + 1)
    while True:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)",
                [table, expected],
            )
            taken = sorted(row[0] for row in cursor.fetchall())
        yield from taken


def in_order(old: Sequence[int], free: Iterator[int]) -> dict[int, int]:
    """The order of ids is the order of events, for rounds, results and the log."""
    return dict(zip(sorted(old), free, strict=False))


def in_text_order(old: Sequence[int], free: Iterator[int]) -> dict[int, int]:
    """For entries. The pairer sorts them by their ids as text, so each round's seed replays here too."""
    new = list(islice(free, len(old)))
    while new and len(str(new[0])) != len(str(new[-1])):  # at one length, text and number sort alike
        new = list(islice(free, len(old)))
    return dict(zip(sorted(old, key=str), new, strict=True))


def keeping_choosers(old: Sequence[int], free: Iterator[int], seeds: Mapping[int, int]) -> dict[int, int]:
    """For matches. Those with a seed pass over ids that would let the other player choose (§5.4.3)."""
    new = {}
    for match in sorted(old):
        new[match] = next(free)
        if (seed := seeds.get(match)) is not None:
            while seat_that_chooses(seed, new[match]) != seat_that_chooses(seed, match):
                new[match] = next(free)
    return new
