"""People and their entries: names, private links, emails, player numbers, and reading entry lists."""
