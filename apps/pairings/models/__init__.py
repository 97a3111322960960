from apps.pairings.models.matches import Game, Match, Result, Seat
from apps.pairings.models.stages import Group, Round, Stage
from apps.pairings.models.work import PairingJob, StandingsCache

__all__ = ["Game", "Group", "Match", "PairingJob", "Result", "Round", "Seat", "Stage", "StandingsCache"]
