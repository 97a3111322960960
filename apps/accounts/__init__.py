"""Users, organizations, API tokens, publishers and rate limits."""
