"""Odds: net winnings per unit staked."""

import re
from fractions import Fraction

from housesim.core.numbers import parse_number, refuse_point_for_thousands
from housesim.core.words import quoted

HIGHEST_ODDS = 100_000

_EXAMPLE = "odds such as 5, 5 to 1, 3:2 or 6 for 1"
_SEPARATOR = re.compile(r"(?:-(?=to-|for-))?(:|/|to|for)(?:(?<=[or])-(?=\d))?")


def parse_odds(text: str) -> Fraction:
    """Read `5`, `5:1`, `5 to 1`, `3:2`, `1.5`, or `6 for 1`, which includes the stake."""
    won, *rest = _SEPARATOR.split(text.lower(), maxsplit=1)
    separator, staked = rest or ("to", "1")
    prize, stake = parse_number(won, _EXAMPLE, text), parse_number(staked, _EXAMPLE, text)
    if stake == 0:
        raise ValueError(f"{quoted(text)} has a stake of zero; write {_EXAMPLE}")
    if prize.denominator == 1:
        refuse_point_for_thousands(won)
    odds = prize / stake - (separator == "for")
    if odds < 0:
        raise ValueError(f"{quoted(text)} hands back less than the stake; 'for' includes the stake, 'to' does not")
    if odds > HIGHEST_ODDS:
        raise ValueError(f"{quoted(text)} is over the limit; write odds of at most {HIGHEST_ODDS:,} to 1")
    return odds


def format_odds(odds: Fraction) -> str:
    """Write odds as `3 to 2`."""
    return f"{odds.numerator:,} to {odds.denominator:,}"
