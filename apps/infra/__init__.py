"""Plumbing that knows nothing of tournaments: errors, the task broker, bulk inserts and progress."""
