"""Inserts the thousands of rows of a large round, in a fraction of the time that `bulk_create` takes."""

import json
from collections.abc import Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

M = TypeVar("M", bound=Model)


def insert_rows(model: type[M], rows: Sequence[dict[str, Any]]) -> list[int]:
    """Gives the ids, in order. Each row names the same columns, with values that JSON can hold.

    Django prepares every value of every row in Python. Postgres can read them all from one document.
    """
    if not rows or connection.vendor != "postgresql":
        return [made.pk for made in model._default_manager.bulk_create(model(**row) for row in rows)]
    quote = connection.ops.quote_name
    defaults = {
        field.attname: field.get_db_prep_save(field.get_default(), connection)
        for field in model._meta.concrete_fields
        if not field.primary_key and field.attname not in rows[0]
    }
    table, given = quote(model._meta.db_table), [*map(quote, rows[0])]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({', '.join([*given, *map(quote, defaults)])}) "
            f"SELECT {', '.join(given + ['%s'] * len(defaults))} "
            f"FROM json_populate_recordset(NULL::{table}, %s) WITH ORDINALITY ORDER BY ordinality "
            "RETURNING id",
            [*defaults.values(), json.dumps(rows)],
        )
        return [pk for (pk,) in cursor.fetchall()]
