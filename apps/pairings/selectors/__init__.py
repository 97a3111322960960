"""Reads. Each makes the same number of queries whatever the size of the event."""
