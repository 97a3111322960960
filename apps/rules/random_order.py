"""Random orders that anyone can reproduce from the recorded seed."""

import hashlib
from collections.abc import Iterable


def drawn_order(numbers: Iterable[int], seed: int) -> list[int]:
    """Ascending by the SHA-256 of "SEED:NUMBER", which needs neither this program nor its Python."""
    return sorted(numbers, key=lambda number: _digest(seed, number))


def seat_that_chooses(seed: int, match_number: int) -> int:
    """0 or 1: who chooses to go first or second in game 1 (§5.4.3)."""
    return _digest(seed, match_number)[0] & 1


def derived_seed(seed: int, *parts: int) -> int:
    """Fixed ahead, so a preview and its outcome agree and looking twice draws nothing new."""
    for part in parts:
        seed = int.from_bytes(_digest(seed, part)[:6])
    return seed


def commitment_to(seed: int) -> str:
    """For a seed that must stay secret for now. It is slow to work back from, as a seed has only 48 bits."""
    return hashlib.pbkdf2_hmac("sha256", str(seed).encode(), b"torikumi", 10_000).hex()


def _digest(seed: int, number: int) -> bytes:
    return hashlib.sha256(f"{seed}:{number}".encode()).digest()
