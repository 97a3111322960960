"""A whole event as one file."""
