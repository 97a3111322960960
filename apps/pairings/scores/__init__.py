"""How a match gets its result: from staff, from its players, from a slip or from a penalty.

Pages and the API enter a staff result through apps/penalties/results.py, which also answers the table's call.
"""
