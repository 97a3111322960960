"""Which table each match gets: fixed seats, the hall's ranges of tables, and feature tables."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count

from apps.rules.errors import RulesError, gettext_noop

MAX_TABLE = 9999
_RANGE = re.compile(r"([0-9]{1,4})(?:[-–~〜ー]([0-9]{1,4}))?")


def parse_tables(text: str) -> list[int]:
    """As in "1-20, 31-50, 101", in the order written."""
    plain = re.sub(r"\s*([-–~〜ー])\s*", r"\1", unicodedata.normalize("NFKC", text))
    numbers: dict[int, None] = {}
    for part in filter(None, re.split(r"[,、\s]+", plain)):
        found = _RANGE.fullmatch(part)
        if not found or not 1 <= int(found[1]) <= int(found[2] or found[1]):
            template = gettext_noop(
                "Write table numbers up to 9999, such as 1-20, 31-50. “%(part)s” is not one."
            )
            raise RulesError(template, part=part[:20])
        numbers |= dict.fromkeys(range(int(found[1]), int(found[2] or found[1]) + 1))
    return list(numbers)


@dataclass(frozen=True)
class TablePlan:
    ranges: Sequence[int] = ()
    featured: Collection[int] = ()  # left empty, for staff to move a match to
    fixed: Mapping[int, int] = field(default_factory=dict)  # by player; nobody else is put there

    def number(
        self,
        matches: Sequence[Sequence[int]],
        in_use: Collection[int] = (),
        former: Mapping[int, int] | None = None,
    ) -> list[int]:
        """Two fixed players meet at the lower table. Others stay at a `former` one if they can."""
        taken, reserved = set(in_use), {*self.featured, *self.fixed.values()}
        stays = {player: table for player, table in (former or {}).items() if table not in reserved}
        chosen: dict[int, int] = {}
        for wishes in (self.fixed, stays):
            for index, players in enumerate(matches):
                free = [wishes[p] for p in players if p in wishes and wishes[p] not in taken]
                if free and index not in chosen:
                    chosen[index] = min(free)
                    taken.add(chosen[index])
        rest = (table for table in self._in_order() if table not in taken and table not in reserved)
        return [chosen.get(index) or next(rest) for index in range(len(matches))]

    def _in_order(self) -> Iterator[int]:
        """Past the ranges it counts on, so that no round is stranded."""
        return chain(self.ranges, count(max(self.ranges, default=0) + 1))
