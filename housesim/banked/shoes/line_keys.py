"""Sorts deals from a shoe by what some bets' lines can tell of them, through tables made from the lines themselves.

A shoe can deal one card twice, which the sets of `line_tables.py` cannot hold. So each set of cards that a line tests
has a table with an entry for every sequence of ranks or, where suits matter, of cards.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from math import prod

import numpy as np

from housesim.banked.bets import LineMatcher
from housesim.banked.conditions import CardTest, Position
from housesim.banked.situation_keys import TOO_MANY_RESULTS
from housesim.banked.solvers.hand_pairs import Symmetry
from housesim.cards.deck import NOT_DRAWN, RANKS, SUITS
from housesim.cards.sets import Numbers
from housesim.core.errors import InputError

Trait = Callable[[Sequence[int]], Hashable]

NO_RANK = len(RANKS)
"""The rank of a card that is not drawn."""

_MAX_KEYS = 1 << 24


class CardClasses:
    """The classes into which some tests sort the cards at some positions. Those of a class pass the same tests."""

    def __init__(self, positions: tuple[Position, ...], tests: tuple[CardTest, ...], trait: Trait | None) -> None:
        self.positions, self.tells_suits = positions, any(test.tells_suits for test in tests)
        self.symbols = np.arange(NOT_DRAWN + 1, dtype=np.uint8) // (1 if self.tells_suits else len(SUITS))
        """What stands for each card in an index of `table`."""
        self.base = int(self.symbols[-1]) + 1
        sequences = np.indices((self.base,) * len(positions), np.uint8).reshape(len(positions), -1)
        alike = self._alike(sequences, tests) if trait is None else np.arange(sequences.shape[1])
        examples, of_sequence = np.unique(alike, return_inverse=True)
        numbers: dict[Hashable, int] = {}
        classes = []
        for symbols in sequences[:, examples].T.tolist():
            cards = symbols if self.tells_suits else [rank * len(SUITS) for rank in symbols]
            drawn = [card for card in cards if card != NOT_DRAWN]
            results = (trait and trait(drawn), *(test.holds(cards) for test in tests))
            classes.append(numbers.setdefault(results, len(numbers)))
        self.count, self.table = len(numbers), np.array(classes, np.int32)[of_sequence]

    def _alike(self, sequences: Numbers, tests: Sequence[CardTest]) -> Numbers:
        """For each sequence, the index of the lowest that differs from it only in what no test can tell."""
        sorted_index = self._index(np.sort(sequences, axis=0))
        if not self.tells_suits:
            return sorted_index
        in_order, of_sequence = np.unique(sorted_index, return_inverse=True)
        cards, lowest = sequences[:, in_order], in_order
        for swap in Symmetry.of(tests).swaps:
            swapped = np.append(swap, np.uint8(NOT_DRAWN))[cards]
            lowest = np.minimum(lowest, self._index(np.sort(swapped, axis=0)))
        return np.asarray(lowest[of_sequence])

    def _index(self, symbols: Sequence[Numbers] | Numbers) -> Numbers:
        index = symbols[0].astype(np.int32)
        for each in symbols[1:]:
            index = index * self.base + each
        return np.asarray(index)

    def of(self, cards: Sequence[Numbers]) -> Numbers:
        """The class of each deal, given an array of cards for each of `positions`."""
        return np.asarray(self.table.take(self._index([self.symbols.take(each) for each in cards])))


_classes = lru_cache(maxsize=64)(CardClasses)


class LineKeys:
    """Gives a deal one number, its key, which settles which of some bets' lines hold.

    `traits` add what the lines' conditions on the ending take from the cards.
    """

    def __init__(self, matchers: Sequence[LineMatcher], traits: Mapping[tuple[Position, ...], Trait]) -> None:
        tests: dict[tuple[Position, ...], dict[CardTest, None]] = {}
        for test in (test for matcher in matchers for line in matcher.lines for test in line.tests):
            tests.setdefault(test.cards, {})[test] = None
        self.classes = [_classes(cards, (), trait) for cards, trait in traits.items()]
        for cards, each in tests.items():
            # Tests of ranks have a far smaller table, which is quicker to fill.
            for tells_suits in {test.tells_suits for test in each}:
                self.classes.append(_classes(cards, tuple(x for x in each if x.tells_suits == tells_suits), None))
        self.size = prod(each.count for each in self.classes)
        if self.size > _MAX_KEYS:
            raise InputError(TOO_MANY_RESULTS)
        self.place_values = [prod(each.count for each in self.classes[:number]) for number in range(len(self.classes))]

    def of(self, cards: Mapping[Position, Numbers], among: Callable[[CardClasses], bool] = bool) -> Numbers:
        """The key of each deal; or its part that comes from some of the classes."""
        keys = np.zeros(np.broadcast_shapes(*(each.shape for each in cards.values())), np.int32)
        for classes, place_value in zip(self.classes, self.place_values, strict=True):
            if among(classes):
                keys += classes.of([cards[position] for position in classes.positions]) * place_value
        return keys
