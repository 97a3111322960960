"""Inserts thousands of rows in a fraction of the time that `bulk_create` takes, since other writers wait.

Django prepares every value of every row in Python. Both databases can read them all from one JSON document.
`scripts/bench.py --only inserts` measures the gain.
"""

import json
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import DateField, Field, JSONField, Model

M = TypeVar("M", bound=Model)
Row = dict[str, Any]

_ROWS_A_BATCH = 2_000


def insert_rows(model: type[Model], rows: Sequence[Row]) -> list[int]:
    """Gives the ids, in order. Each row names the same columns, with dates or values that JSON can hold."""
    if not rows:
        return []
    quote, blank, fields = connection.ops.quote_name, model(), _fields_of(model)
    given = [field for field in fields if field.attname in rows[0]]
    if unknown := rows[0].keys() - {field.attname for field in given}:
        raise TypeError(f"{model.__name__} has no column {unknown}")
    others = [field for field in fields if field not in given]
    defaults = [field.get_db_prep_save(field.pre_save(blank, True), connection) for field in others]
    table = quote(model._meta.db_table)
    into = f"INSERT INTO {table} ({', '.join(quote(field.attname) for field in given + others)})"
    marks = ", %s" * len(defaults)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                f"{into} SELECT {', '.join(quote(field.attname) for field in given)}{marks} "
                f"FROM json_populate_recordset(NULL::{table}, %s) WITH ORDINALITY ORDER BY ordinality "
                "RETURNING id",
                [*defaults, json.dumps(rows, default=str)],
            )
            return [pk for (pk,) in cursor.fetchall()]
        picks = ", ".join(f"json_extract(value, '$[{place}]')" for place in range(len(given)))
        cells = list(zip(*(_for_sqlite(field, rows) for field in given), strict=True))
        cursor.execute(
            f"{into} SELECT {picks}{marks} FROM json_each(%s) ORDER BY key",
            [*defaults, json.dumps(cells, ensure_ascii=False)],
        )
        return list(range(cursor.lastrowid - len(rows) + 1, cursor.lastrowid + 1))  # there is no other writer


def insert_objects(objects: list[M]) -> list[M]:
    """As `bulk_create`, for objects of one model whose related objects were saved before they were set."""
    if not objects:
        return objects
    model = type(objects[0])
    blank, fields = model(), _fields_of(model)
    stamps = {f.attname: f.pre_save(blank, True) for f in fields if getattr(f, "auto_now_add", False)}
    values = [vars(found) for found in objects]
    for own in values:
        own.update(stamps)
    # Only what every object leaves empty is left out: a default can differ each time.
    names = [
        field.attname
        for field in fields
        if field.has_default() or any(own[field.attname] != vars(blank)[field.attname] for own in values)
        if field.attname not in stamps
    ]
    ids = insert_rows(model, [{name: own[name] for name in names} | stamps for own in values])
    for found, pk in zip(objects, ids, strict=True):
        found.pk, found._state.adding, found._state.db = pk, False, connection.alias
    return objects


def insert_stored_values(
    database: BaseDatabaseWrapper, model: type[Model], rows: Iterable[Sequence[Any]]
) -> None:
    """Copies rows, each with every column as the database takes it. Saving would stamp the present time."""
    quote, fields, remaining = database.ops.quote_name, model._meta.local_concrete_fields, iter(rows)
    names, marks = ", ".join(quote(field.column or "") for field in fields), ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({marks})"
    with database.cursor() as cursor:
        while batch := list(islice(remaining, _ROWS_A_BATCH)):
            cursor.executemany(statement, batch)


def _fields_of(model: type[Model]) -> list["Field[Any, Any]"]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]


def _for_sqlite(field: "Field[Any, Any]", rows: Sequence[Row]) -> list[Any]:
    values = [row[field.attname] for row in rows]
    if isinstance(field, JSONField):
        return [None if value is None else json.dumps(value) for value in values]
    if isinstance(field, DateField):
        prepared = {value: field.get_db_prep_save(value, connection) for value in set(values)}
        return [prepared[value] for value in values]
    return values
