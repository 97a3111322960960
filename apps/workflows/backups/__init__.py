"""Copies of the whole installation. docs/backups.md says what is promised."""
