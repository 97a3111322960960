"""Downloading and erasing a person's data (§8.8)."""
