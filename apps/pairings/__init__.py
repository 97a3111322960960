"""Running the rounds: who plays, pairing, results, standings, the cut and the clock."""
