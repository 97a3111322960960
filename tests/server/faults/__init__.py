"""Plays an event over HTTP while the processes under it are killed. scripts/faults.py is the long run."""
