"""The event log in words, and undoing its entries."""
