"""The whole installation: its owner, backups, the demo and periodic work."""
