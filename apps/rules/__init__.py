"""The rules engine: plain Python, with no Django, no clock and no global random state."""
