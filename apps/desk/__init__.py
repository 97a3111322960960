"""Getting people into an event: sign-up, check-in, walk-ins, list import and merging records."""
