"""Tournaments and sit-and-gos, played hand by hand on the poker kernel."""
