"""Money, odds, numbers, random streams, errors, files and the JIT decorators. Nothing here knows any game."""
