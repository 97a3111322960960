"""Checks that many services share."""

from django.utils.translation import gettext

from apps.events.gate import EventWrite
from apps.infra.errors import Refusal


def require_unfinished(write: EventWrite) -> None:
    if write.scope.is_called_off:
        raise Refusal(gettext("The event has been called off."))
    if write.scope.finished_at is not None:
        raise Refusal(gettext("The event has ended. Reopen it to change this."))
