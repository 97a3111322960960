"""Changes to a round after it was paired: corrections, re-pairs and manual changes."""
