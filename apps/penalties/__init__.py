"""Judging: calls, time extensions, extra turns, penalties and the watch list."""
