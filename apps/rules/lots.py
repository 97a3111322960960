"""Lots that anyone can draw again from the recorded seed."""

import hashlib
from collections.abc import Iterable


def drawn_order(numbers: Iterable[int], seed: int) -> list[int]:
    """Ascending by the SHA-256 of "SEED:NUMBER", which needs neither this program nor its Python."""
    return sorted(numbers, key=lambda number: _digest(seed, number))


def seat_that_chooses(seed: int, match_number: int) -> int:
    """0 or 1: who chooses to go first or second in game 1 (§5.4.3)."""
    return _digest(seed, match_number)[0] & 1


def _digest(seed: int, number: int) -> bytes:
    return hashlib.sha256(f"{seed}:{number}".encode()).digest()
