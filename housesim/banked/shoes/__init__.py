"""House games that are dealt from a shoe. Their drawing rules are code, and their side bets are lines."""
