"""Copies of the whole installation. docs/server/backups.md says what is promised."""
