"""A lease on a row, in its `lease_until`, says that whoever took the row's work is still alive."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from threading import Event, Thread
from typing import Any

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

_RENEWALS_A_LEASE = 3
_MOST_RENEWALS = 60  # after that the work counts as hung


class Lease:
    def __init__(self, row: QuerySet[Any], seconds: float) -> None:
        self._row, self._seconds, self._until = row, seconds, timezone.now()

    def take(self, also_free: Q | None = None, **changes: object) -> bool:
        """False while another holds it."""
        free = Q(lease_until__lte=timezone.now()) | (also_free or Q())
        return self._set(free, self._seconds, **changes)

    def renew(self) -> bool:
        """False if it ran out and another has taken it."""
        return self._set(Q(lease_until=self._until), self._seconds)

    def release(self) -> None:
        self._set(Q(lease_until=self._until), 0)

    @contextmanager
    def renewing(self) -> Iterator[None]:
        """For work that cannot stop to renew, and would be taken for dead."""
        has_ended = Event()

        def keep_renewing() -> None:
            for _ in range(_MOST_RENEWALS):
                if has_ended.wait(self._seconds / _RENEWALS_A_LEASE):
                    return
                with suppress(DatabaseError), closing(connection):
                    self.renew()

        Thread(target=keep_renewing, name="lease", daemon=True).start()
        try:
            yield
        finally:
            has_ended.set()

    def _set(self, condition: Q, seconds: float, **changes: object) -> bool:
        until = timezone.now() + timedelta(seconds=seconds)
        if is_held := bool(self._row.filter(condition).update(lease_until=until, **changes)):
            self._until = until
        return is_held
