"""A job's lease says that whoever took it is still alive."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from threading import Event, Thread

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from apps.pairings.models import PairingJob

_RENEWALS_A_LEASE = 3
_MOST_RENEWALS = 60  # after that the job counts as hung


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.PAIRING_LEASE_SECONDS)


@contextmanager
def renewing_lease(job_id: int) -> Iterator[None]:
    """Or a large field's job would be taken for dead, and computed twice."""
    has_ended = Event()

    def renew() -> None:
        running = PairingJob.objects.filter(pk=job_id, status=PairingJob.Status.RUNNING)
        for _ in range(_MOST_RENEWALS):
            if has_ended.wait(settings.PAIRING_LEASE_SECONDS / _RENEWALS_A_LEASE):
                return
            with suppress(DatabaseError), closing(connection):
                running.update(lease_until=lease_end())

    Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        has_ended.set()
