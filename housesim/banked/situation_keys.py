"""A situation (all that the cards decide for one seat) as one integer, so that arrays and kernels can count them.

The key is a mixed-radix number. Its digits are the showdown, the category of the player's hand, and then, for each bet
in turn, which of its lines hold.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from housesim.banked.bets import LineMatch, LineMatcher
from housesim.banked.conditions import SHOWDOWNS
from housesim.banked.line_tables import LineBits, LineTables, line_tables
from housesim.cards.rankings import Category, Ranking
from housesim.cards.sets import Numbers
from housesim.core.errors import InputError

TOO_MANY_RESULTS = "these side bets can end in too many ways together; let the seats place fewer of them at one table"


class KeyDigit(NamedTuple):
    """The table, in a form that kernels take, that turns the lines that hold for one bet into its digit."""

    paying: int
    """A bit for each line that pays, and one after the last line."""
    end: int
    """That last bit alone, which stands for no line."""
    by_lines: Numbers
    """`[first, paid]`: the part of the key."""


class BetDigit:
    """One bet's digit in the situation key. The digit is multiplied by `place_value`."""

    def __init__(self, matcher: LineMatcher, place_value: int) -> None:
        self.matcher, self.place_value = matcher, place_value
        self.tables: LineTables = line_tables(matcher.lines)
        end, is_paying = len(matcher.lines), [*matcher.is_paying, True]
        pairs = [
            (first, paid)
            for paid in range(end + 1)
            for first in range(paid + 1)
            if is_paying[paid] and (first == paid or not is_paying[first])
        ]
        self.matches = [
            LineMatch(None if first == end else first, None if paid == end else paid) for first, paid in pairs
        ]
        if place_value * len(pairs) >= 2**62:
            raise InputError(TOO_MANY_RESULTS)
        by_lines = np.zeros((end + 1, end + 1), np.int64)
        by_lines[tuple(np.array(pairs).T)] = np.arange(len(pairs)) * place_value
        self.digit = KeyDigit(sum(1 << index for index, pays in enumerate(is_paying) if pays), 1 << end, by_lines)

    def parts(self, bits: LineBits) -> Numbers:
        """For each deal, the digit times its place value, from the bits of the lines that hold."""
        bits = bits | self.digit.end
        first, paid = (np.bitwise_count((each & -each) - 1) for each in (bits, bits & self.digit.paying))
        return np.asarray(self.digit.by_lines[first, paid])

    def match_index(self, keys: Numbers) -> Numbers:
        """For each key, the index of this bet's match in `matches`."""
        return np.asarray(keys // self.place_value % len(self.matches))


class SituationKeys:
    """Makes and reads the situation keys for a list of bets."""

    def __init__(self, ranking: Ranking, matchers: Sequence[LineMatcher]) -> None:
        self._categories = ranking.categories
        self.bets: dict[str, BetDigit] = {}
        place_value = len(SHOWDOWNS) * len(self._categories)
        for matcher in matchers:
            self.bets[matcher.name] = BetDigit(matcher, place_value)
            place_value *= len(self.bets[matcher.name].matches)

    @staticmethod
    def lowest_digits(category_indexes: Numbers, showdowns: Numbers) -> Numbers:
        """The part of the key that gives the showdown and the category of the player's hand."""
        return np.asarray(category_indexes.astype(np.int64) * len(SHOWDOWNS) + showdowns)

    def read(self, key: int) -> tuple[Category, int, dict[str, LineMatch]]:
        """The category, the number of the showdown, and each bet's match."""
        rest, showdown = divmod(key, len(SHOWDOWNS))
        matches = {name: bet.matches[key // bet.place_value % len(bet.matches)] for name, bet in self.bets.items()}
        return self._categories[rest % len(self._categories)], showdown, matches
