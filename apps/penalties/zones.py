"""Parts of the hall, so that a judge sees only their own tables."""

import re
import unicodedata
from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext

from apps.events.gate import Done, EventWrite, Unchanged, command
from apps.events.models import Revision
from apps.events.permissions import Action
from apps.infra.errors import Invalid
from apps.penalties.models import Zone
from apps.players.services import name_problem
from apps.rules.table_plan import parse_tables

MAX_ZONES = 100
_MAX_NAME_LENGTH = 40
_MAX_TABLES_LENGTH = 200


def read_zones(text: str) -> list[tuple[str, str]]:
    """A line each, as in "Stage: 1-20, 101"."""
    lines = [unicodedata.normalize("NFKC", line).strip() for line in text.splitlines()]
    parts = [re.split(r":(?=[^:]*$)", line) for line in lines if line]
    return [(found[0].strip(), found[-1].strip()) for found in parts]


@command(Action.EXTEND_TIME)
def set_zones(write: EventWrite, zones: Sequence[tuple[str, str]]) -> Done | Unchanged:
    """Each is a name and its tables."""
    if len(zones) > MAX_ZONES:
        raise Invalid.about("zones", gettext("An event has at most %(most)s zones.") % {"most": MAX_ZONES})
    for name, tables in zones:
        is_too_long = len(name) > _MAX_NAME_LENGTH or len(tables) > _MAX_TABLES_LENGTH
        if is_too_long or name_problem(name) or not parse_tables(tables):
            raise Invalid.about(
                "zones", gettext("Give each zone a short name and its tables, such as “A: 1-32”.")
            )
    _require_apart(zones)
    live = Zone.objects.filter(event=write.scope, voided_at=None).order_by("id")
    if list(live.values_list("name", "tables")) == list(zones):
        return Unchanged()
    live.update(voided_at=timezone.now())
    Zone.objects.bulk_create(Zone(event=write.scope, name=name, tables=tables) for name, tables in zones)
    write.raise_revision(Revision.FLOOR)
    return Done("zones.set", {"count": len(zones)})


def _require_apart(zones: Sequence[tuple[str, str]]) -> None:
    """A table in two zones is counted twice, and each judge may leave it to the other."""
    zone_of: dict[int, str] = {}
    for name, tables in zones:
        for table in parse_tables(tables):
            if table in zone_of:
                message = gettext(
                    "Table %(table)s is in both “%(one)s” and “%(other)s”. Keep it in one zone."
                )
                raise Invalid.about("zones", message % {"table": table, "one": zone_of[table], "other": name})
            zone_of[table] = name
