"""Each game's reference and table counter."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Aids:
    pass


ACG_AIDS = Aids()
GATE_RULER_AIDS = Aids()
NETRUNNER_AIDS = Aids()
