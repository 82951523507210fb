"""Readers of poker hand histories."""
