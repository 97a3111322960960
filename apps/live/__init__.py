"""Read-only snapshots and streams for phones and screens. docs/architecture.md explains the lane."""
