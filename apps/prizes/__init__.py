"""Prizes, raffles and handovers."""
