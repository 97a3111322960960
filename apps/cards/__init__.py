"""Card pools and card formats, and reading card files."""
