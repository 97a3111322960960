"""Telling other programs what changed in an event."""
