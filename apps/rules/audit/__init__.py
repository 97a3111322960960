"""Checks an exported event: each round as it was paired, and that its listed changes explain the rest."""

from apps.rules.audit.rounds import PartAudit, Replay, RoundAudit, audit

__all__ = ["PartAudit", "Replay", "RoundAudit", "audit"]
