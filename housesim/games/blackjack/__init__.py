"""Blackjack: its rules of play, its solver and its kernel. Its side bets are in its definition."""
