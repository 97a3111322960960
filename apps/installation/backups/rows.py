"""Moves every row between the installation's database and an SQLite file, whichever database that is."""

import secrets
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models.functions import Cast
from django.db.utils import ConnectionHandler

from apps.infra.bulk import insert_stored_values

Migration = tuple[str, str]
Table = type[models.Model]

_FILE = "backup"  # the connection's alias
_LEDGER: Table = MigrationRecorder.Migration
_BATCH = 2_000
_ID_GAP = range(200_000, 2_000_000)


class UnknownSchema(Exception):
    pass


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def applied_migrations() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


def take_snapshot(file: Path) -> None:
    """Of one instant, and no writer waits for it."""
    if connection.vendor == "sqlite":
        _execute(connection, "VACUUM INTO %s", str(file))  # a copy of the pages would bring the free ones
        return
    with transaction.atomic(), _opened(file) as copy, transaction.atomic(_FILE):
        _execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        if not (applied := applied_migrations()) <= known_migrations():
            raise UnknownSchema("the database belongs to a newer Torikumi, so back it up with that one")
        for table in (_LEDGER, *_tables_at(applied)):
            _execute(copy, f"CREATE TABLE {_name(table)} ({_columns(table)})")  # restoring makes the schema
            _copy(table, connection, copy)


def load_snapshot(file: Path, migrations: Collection[Migration]) -> None:
    """Into an empty database, which is left at the snapshot's version."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    order = dict.fromkeys(step for last in graph.leaf_nodes() for step in graph.forwards_plan(last))
    plan = [(executor.loader.get_migration(*step), False) for step in order if step in migrations]
    executor.migrate(None, plan=plan)
    tables, gap = _tables_at(migrations), secrets.choice(_ID_GAP)
    with transaction.atomic(), _opened(file) as source:
        connection.check_constraints()  # which also defers those that a migration made immediate
        for table in tables:
            _execute(connection, f"DELETE FROM {_name(table)}")  # what a migration put there
            _copy(table, source, connection)
            _skip_ids(table, gap)
        connection.check_constraints()


def drop_tables() -> None:
    """On Postgres, inside a transaction. Tables that are not Torikumi's stay."""
    if not (applied := applied_migrations()) <= known_migrations():
        raise UnknownSchema("the database belongs to a newer Torikumi, so restore into an empty one")
    names = ", ".join(map(_name, (_LEDGER, *_tables_at(applied))))
    _execute(connection, f"DROP TABLE IF EXISTS {names}")


def _tables_at(migrations: Collection[Migration]) -> list[Table]:
    state = MigrationLoader(None).project_state(sorted(migrations))
    tables = state.apps.get_models(include_auto_created=True)
    return [table for table in tables if table._meta.managed and not table._meta.proxy]


def _copy(table: Table, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    fields = table._meta.local_concrete_fields
    # JSON goes as text, which keeps its null apart from SQL's.
    readers = [Cast(f.attname, models.TextField()) if _is_json(f) else models.F(f.attname) for f in fields]
    found = models.QuerySet(table, using=source.alias).order_by("pk").values_list(*readers).iterator(_BATCH)
    rows = ([_prepared(*cell, target) for cell in zip(fields, row, strict=True)] for row in found)
    insert_stored_values(target, table, rows)


def _prepared(field: "models.Field[Any, Any]", value: Any, target: BaseDatabaseWrapper) -> Any:
    return value if value is None or _is_json(field) else field.get_db_prep_save(value, target)


def _is_json(field: "models.Field[Any, Any]") -> bool:
    return isinstance(field, models.JSONField)


def _skip_ids(table: Table, gap: int) -> None:
    """Ids given out after the backup live on in private links and outboxes. None may be given again."""
    if (key := table._meta.auto_field) is None:
        return
    last, name = (
        (models.QuerySet(table).aggregate(id=models.Max("pk"))["id"] or 0) + gap,
        table._meta.db_table,
    )
    if connection.vendor == "sqlite":
        _execute(connection, "DELETE FROM sqlite_sequence WHERE name = %s", name)
        _execute(connection, "INSERT INTO sqlite_sequence VALUES (%s, %s)", name, last)
    else:
        _execute(connection, "SELECT setval(pg_get_serial_sequence(%s, %s), %s)", name, key.column, last)


@contextmanager
def _opened(file: Path) -> Iterator[BaseDatabaseWrapper]:
    """Known to this thread alone."""
    settings = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": file}}
    opened = connections[_FILE] = ConnectionHandler(settings)[DEFAULT_DB_ALIAS].copy(_FILE)
    try:
        yield opened
    finally:
        opened.close()
        del connections[_FILE]


def _execute(database: BaseDatabaseWrapper, statement: str, *values: Any) -> None:
    with database.cursor() as cursor:
        cursor.execute(statement, values)


def _name(table: Table) -> str:
    return f'"{table._meta.db_table}"'


def _columns(table: Table) -> str:
    return ", ".join(f'"{field.column}"' for field in table._meta.local_concrete_fields)


@contextmanager
def connected_to(file: Path) -> Iterator[None]:
    """Migrations write to the default connection, so that is the one that moves."""
    present = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = file
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = present
