"""The audit of poker hand histories."""
