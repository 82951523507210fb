"""Poker's compiled code: one state machine for every variant, and the simulated dealer, players and tables."""
