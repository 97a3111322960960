from apps.penalties.models.penalty import Penalty

__all__ = ["Penalty"]
