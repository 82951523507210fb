"""The deck, dealing, and the ranking of hands."""
