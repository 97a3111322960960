"""Each game's reference and table counter."""

from apps.rules.aids import acg, gate_ruler, netrunner
from apps.rules.aids.parts import Aids

__all__ = ["ACG_AIDS", "GATE_RULER_AIDS", "NETRUNNER_AIDS", "Aids"]

ACG_AIDS = Aids(acg.REFERENCE, acg.COUNTER)
GATE_RULER_AIDS = Aids(gate_ruler.REFERENCE, gate_ruler.COUNTER)
NETRUNNER_AIDS = Aids(netrunner.REFERENCE, netrunner.COUNTER)
