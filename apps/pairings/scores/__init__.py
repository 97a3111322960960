"""How a match gets its result: from staff, from its players, from a slip or from a penalty."""
