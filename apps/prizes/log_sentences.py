"""This app's kinds of log entry. A placeholder names a key of the subject or of the typed text."""

SENTENCES: dict[str, str] = {}
