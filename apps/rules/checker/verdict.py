from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class FaultKind(StrEnum):
    SEATING = "seating"
    BYE = "bye"
    REMATCH = "rematch"
    SIDES = "sides"
    LEADERS = "leaders"
    GAPS = "gaps"


class Fault(NamedTuple):
    kind: FaultKind
    table: int | None
    message: str


@dataclass(frozen=True)
class Verdict:
    faults: tuple[Fault, ...] = ()
    gaps_proven: bool = False  # "not proven" is no failure

    @property
    def passed(self) -> bool:
        return not self.faults
