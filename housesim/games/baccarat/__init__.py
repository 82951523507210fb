"""Baccarat's drawing rules and its three main bets. Its side bets are in its definition."""
