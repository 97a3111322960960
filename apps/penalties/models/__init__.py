from apps.penalties.models.penalty import Penalty
from apps.penalties.models.people import Removal, Watch
from apps.penalties.models.tables import Absence, Call, Extension, Overtime, Zone

__all__ = ["Absence", "Call", "Extension", "Overtime", "Penalty", "Removal", "Watch", "Zone"]
