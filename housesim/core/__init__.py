"""Cards, money, odds, random streams, errors and the JIT decorator."""
