"""Exact counts of a house game's deals, and optimal play. `choosing.py` picks a solver by the shape of the game."""
