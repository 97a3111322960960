"""Trouble with the disk that holds the data."""

import sqlite3
from collections.abc import Iterator


def is_damage(error: BaseException) -> bool:
    damaged = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return any(_sqlite_code(cause) in damaged for cause in _causes(error))


def _sqlite_code(error: BaseException) -> int:
    """Without the detail that an extended code adds."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
