"""Players who are out of the event for good (§10.1.5, §10.1.6). In public each shows as a drop (§8.8)."""

from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import EventWrite
from apps.events.models import Event, Revision
from apps.infra.errors import Refusal
from apps.pairings.models import Mark
from apps.players.models import Entry


def is_barred(entry: Entry) -> bool:
    return entry.marks.filter(voided_at=None).exists()


def require_not_barred(entry: Entry) -> None:
    if is_barred(entry):
        message = gettext("%(name)s is out of the event by a penalty. Only the head judge can rescind it.")
        raise Refusal(message % {"name": entry.name})


def unranked_entries(event: Event) -> set[int]:
    marks = Mark.objects.filter(entry__event=event, loses_rank=True, voided_at=None)
    return set(marks.values_list("entry_id", flat=True))


def set_mark(write: EventWrite, entry: Entry, *, loses_rank: bool) -> Mark:
    return _shown(write, Mark.objects.create(entry=entry, loses_rank=loses_rank))


def void_mark(write: EventWrite, mark: Mark) -> None:
    mark.voided_at = timezone.now()
    mark.save(update_fields=["voided_at"])
    _shown(write, mark)


def _shown(write: EventWrite, mark: Mark) -> Mark:
    if mark.loses_rank:
        write.raise_revision(Revision.STANDINGS)
        if write.scope.finished_at:
            write.raise_revision(Revision.PAIRINGS)  # phones show the final ranks
    return mark
