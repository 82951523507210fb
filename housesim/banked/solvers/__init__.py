"""Exact counts of a house game's deals. The shape of a definition picks the solver, never its name."""
