"""Counts the pairs of hands that can be dealt together, such as the player's and the dealer's, by the lines they pay.

The first hands are taken one at a time, each against every second hand.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from housesim.banked.conditions import SHOWDOWNS, CardTest, Position
from housesim.banked.line_tables import ALL_LINES, LineBits
from housesim.banked.situation_keys import TOO_MANY_RESULTS, BetDigit
from housesim.cards.deck import DECK_SIZE
from housesim.cards.sets import (
    Arrangements,
    Numbers,
    all_combinations,
    as_sets,
    combination_numbers,
    first_equivalents,
    suit_swaps,
    ways_to_deal,
)
from housesim.core.errors import InputError

MAX_SITUATIONS = 16_000
QUICK_LOOKUPS = 300_000_000
"""Two or three seconds' work."""
MAX_LOOKUPS = 2_000_000_000
"""About fifteen seconds' work. A bet that would take more is simulated."""
_MAX_CARDS_IN_ONE_SET = 8
_LOWER_CARDS = 4
_MAX_FIRST_HANDS, _MAX_SECOND_HANDS = 300_000, 3_000_000

Piles = tuple[tuple[Position, ...], ...]
"""Cards in piles. Within a pile their order does not matter, so a bet on `dealer 1` splits that hand in two."""


def piles_of(positions: Iterable[Position], sets: Iterable[Sequence[Position]]) -> Piles:
    """Sort these cards into as few piles as leave each of `sets` a union of piles."""
    distinct, piles = list(dict.fromkeys(map(tuple, sets))), dict[object, list[Position]]()
    for position in sorted(positions):
        piles.setdefault(tuple(position in each for each in distinct), []).append(position)
    return tuple(map(tuple, piles.values()))


def ways_of(piles: Piles) -> int:
    """How many ways there are to deal these piles from one deck."""
    return ways_to_deal(map(len, piles))


class Symmetry(NamedTuple):
    """What some tests can tell of suits. Hands that differ only in what they cannot tell have the same odds."""

    named_suits: frozenset[int]
    tells_colors: bool

    @classmethod
    def of(cls, tests: Sequence[CardTest]) -> "Symmetry":
        """The symmetry that these tests leave."""
        named = frozenset(test.suit for test in tests if test.suit is not None)
        return cls(named, any(test.same_color is not None for test in tests))

    @property
    def swaps(self) -> Numbers:
        """The exchanges of suits that the tests cannot notice, as `suit_swaps` gives them."""
        return suit_swaps(*self)


class SuitClasses(NamedTuple):
    """Hands gathered into classes that a swap of suits turns into each other. One representative stands for each."""

    representatives: Numbers
    sizes: Numbers
    of_hand: Numbers
    card_in_representative: Numbers
    """`[hand, card]`: what the card becomes under the swap that turns the hand into its representative."""


class HandSpace:
    """Every way to deal some of a deal's cards, such as all 22,100 hands that the player's three cards can be."""

    def __init__(self, piles: Piles) -> None:
        self.piles = piles
        self.positions = [position for pile in piles for position in pile]
        self.hands = Arrangements([len(pile) for pile in piles])
        self._classes: dict[Symmetry, SuitClasses] = {}

    def __len__(self) -> int:
        return len(self.hands)

    def cards_at(self, positions: Sequence[Position]) -> Numbers:
        """`[position, hand]`: each hand's cards at those of `positions` that it has."""
        return self.hands.cards[[self.positions.index(each) for each in positions if each in self.positions]]

    def sets_of(self, positions: Sequence[Position]) -> Numbers:
        """For each hand, the set of its cards at `positions`."""
        return np.asarray(np.zeros(len(self), np.int64) + as_sets(self.cards_at(positions)))

    def classes(self, symmetry: Symmetry) -> SuitClasses:
        """The hands gathered into classes that have the same odds under this symmetry."""
        if symmetry not in self._classes:
            firsts, swap = first_equivalents(self.hands, swaps := symmetry.swaps)
            representatives, of_hand, sizes = np.unique(firsts, return_inverse=True, return_counts=True)
            self._classes[symmetry] = SuitClasses(representatives, sizes, of_hand, swaps[swap])
        return self._classes[symmetry]

    def lines_left(self, bet: BetDigit, hands: Numbers | slice = slice(None)) -> LineBits:
        """`[hand, showdown]`: the bet's lines that neither the showdown nor a test of these cards alone rules out."""
        bits = np.tile(bet.tables.by_showdown[: len(SHOWDOWNS)], (len(self.hands.sets[hands]), 1))
        for lookup in bet.tables.lookups:
            if set(lookup.cards) <= set(self.positions):
                bits &= (
                    lookup.bits(self.sets_of(lookup.cards)[hands])[:, None]
                    | lookup.tables.ignored_lines[: len(SHOWDOWNS)]
                )
        return bits

    def line_classes(self, bets: Sequence[BetDigit]) -> tuple[Numbers, Numbers]:
        """Hands classed by the lines that they allow in these bets: an example of each class, and each hand's class."""
        examples, classes = np.zeros(1, np.intp), np.zeros(len(self), np.intp)
        for bits in (column for bet in bets for column in self.lines_left(bet).T):
            numbers = np.unique(bits, return_inverse=True)[1]
            _, examples, classes = np.unique(classes * len(self) + numbers, return_index=True, return_inverse=True)
        return examples, classes

    def subsets(self, size: int) -> Numbers:
        """`[subset, hand]`: the number of each choice of `size` of a hand's cards."""
        chosen = (self.hands.cards[list(rows)] for rows in combinations(range(len(self.positions)), size))
        return np.array([combination_numbers(cards) + np.zeros(len(self), np.int64) for cards in chosen])


@lru_cache(maxsize=8)
def hand_space(piles: Piles) -> HandSpace:
    """The HandSpace of these piles, built once."""
    return HandSpace(piles)


class HandPairCounter:
    """Counts the situation keys of some bets when one hand of `first` is dealt with every hand of `second`."""

    def __init__(self, first: HandSpace, representatives: Numbers, second: HandSpace, bets: Sequence[BetDigit]) -> None:
        # Numba is slow to import, and a table whose bets need no HandPairCounter is counted without it.
        from housesim.banked import kernel

        self._kernel, self._second, self._bets = kernel, second, bets
        self._own_sets = first.hands.sets[representatives].tolist()
        # None stands for a second hand that rules out no line by itself or by the showdown, which is quicker.
        self._lines = [
            (first.lines_left(bet, representatives), None if (others == ALL_LINES).all() else others)
            for bet, others in zip(bets, map(second.lines_left, bets), strict=True)
        ]
        self._shared = [
            [
                (first.sets_of(each.cards)[representatives].tolist(), second.sets_of(each.cards), each.tables)
                for each in bet.tables.lookups
                if not any(set(each.cards) <= set(side.positions) for side in (first, second))
            ]
            for bet in bets
        ]
        self._slots, self._known_keys = np.empty(1 << 15, np.int32), np.empty(MAX_SITUATIONS, np.int64)

    @cached_property
    def _one_row(self) -> Numbers:
        return np.zeros((1, len(self._second)), np.int32)

    def count(
        self, representative: int, keys: Numbers, showdowns: Numbers, rows: Numbers | None = None, row_count: int = 1
    ) -> tuple[Numbers, Numbers]:
        """The different keys, and `[row, key]` how many hands give each. A hand counts under each of its `rows`.

        `keys` and `showdowns` have an entry for each hand of `second`. The bets' digits are added to `keys`.
        """
        kernel = self._kernel
        for bet, (own, others), shared in zip(self._bets, self._lines, self._shared, strict=True):
            if not (own[representative] & (bet.digit.end - 1)).any():
                # The first hand has ruled out every line.
                keys += bet.digit.by_lines[-1, -1]
                continue
            if others is None:
                bits = np.full(len(keys), own[representative, 0])
            else:
                bits = kernel.lines_of_both_sides(own[representative], others, showdowns)
            for own_sets, sets, tables in shared:
                kernel.rule_out_lines(bits, sets, own_sets[representative], showdowns, tables)
            kernel.add_digit(keys, bits, bet.digit)
        self._slots.fill(kernel.NOT_DEALT)
        numbers, count = kernel.index_keys(
            keys, self._second.hands.sets, self._own_sets[representative], self._slots, self._known_keys, 0
        )
        if count < 0:
            raise InputError(TOO_MANY_RESULTS)
        counts = np.zeros((row_count, count), np.int64)
        kernel.count_by_row(numbers, self._one_row if rows is None else rows, counts)
        return self._known_keys[:count].copy(), counts


def lookups_needed(first: Piles, second: Piles, symmetry: Symmetry, bets: Sequence[BetDigit]) -> int:
    """About how many table lookups a HandPairCounter of these cards makes."""
    steps = 1 + sum(len(bet.tables.lookups) for bet in bets) / 2
    return round(ways_of(first) * ways_of(second) / len(symmetry.swaps) * steps)


def subset_rows(side: HandSpace, most: int) -> tuple[Numbers, Numbers]:
    """`[subset, hand]`: a row for each set of up to `most` of a hand's cards; and each row's sign.

    The signs are those of inclusion and exclusion, which counts the pairs of hands that share no card: all pairs,
    less those that share a given card, plus those that share two, and so on.
    """
    sizes = [comb(DECK_SIZE, size) for size in range(most + 1)]
    rows = [side.subsets(size) + sum(sizes[:size]) for size in range(most + 1)]
    return np.concatenate(rows).astype(np.int32), np.repeat((-1) ** np.arange(most + 1), sizes)


def count_on_own_cards(bet: BetDigit) -> list[int] | None:
    """How many deals of the cards that a bet looks at give each of its matches. None if there are too many to count."""
    plan = _plan_for_own_cards(bet)
    return plan() if plan else None


def is_countable_on_own_cards(bet: BetDigit) -> bool:
    """Whether `count_on_own_cards` can count this bet."""
    return _plan_for_own_cards(bet) is not None


def _plan_for_own_cards(bet: BetDigit) -> Callable[[], list[int]] | None:
    tests = [test for line in bet.matcher.lines for test in line.tests]
    piles, symmetry = piles_of(bet.matcher.positions, (test.cards for test in tests)), Symmetry.of(tests)
    if bet.matcher.needs_showdown:
        return None
    if len(piles) == 1 and _LOWER_CARDS < len(piles[0]) <= _MAX_CARDS_IN_ONE_SET:
        return partial(_count_one_set, bet, len(piles[0]))
    splits = [
        (first, tuple(pile for pile in piles if pile not in first))
        for size in range(len(piles) + 1)
        for first in combinations(piles, size)
    ]
    # The most even split needs the least memory.
    for first, second in sorted(splits, key=lambda sides: (max(map(ways_of, sides)), ways_of(sides[0]))):
        fits = ways_of(first) <= _MAX_FIRST_HANDS and ways_of(second) <= _MAX_SECOND_HANDS
        if fits and lookups_needed(first, second, symmetry, [bet]) <= MAX_LOOKUPS:
            return partial(_count_two_sides, bet, first, second, symmetry)
    return None


def _count_one_set(bet: BetDigit, size: int) -> list[int]:
    """Each choice of the highest cards is taken with every choice of four lower ones, so no set is met twice."""
    from housesim.banked import kernel

    lower, higher = as_sets(all_combinations(_LOWER_CARDS)), all_combinations(size - _LOWER_CARDS)
    digit = bet.digit._replace(by_lines=bet.digit.by_lines // bet.place_value)
    deals = np.zeros(len(bet.matches), np.int64)
    for more, lowest in zip(as_sets(higher).tolist(), higher[0].tolist(), strict=True):
        sets = lower[: comb(lowest, _LOWER_CARDS)]
        bits, matches = np.full(len(sets), bet.tables.by_showdown[0]), np.zeros(len(sets), np.int64)
        for lookup in bet.tables.lookups:
            kernel.rule_out_lines(bits, sets, more, np.zeros(len(sets), np.uint8), lookup.tables)
        kernel.add_digit(matches, bits, digit)
        deals += np.bincount(matches, minlength=len(deals))
    return list(deals.tolist())


def _count_two_sides(bet: BetDigit, first_cards: Piles, second_cards: Piles, symmetry: Symmetry) -> list[int]:
    first, second = HandSpace(first_cards), HandSpace(second_cards)
    classes = first.classes(symmetry)
    counter, showdowns = HandPairCounter(first, classes.representatives, second, [bet]), np.zeros(len(second), np.uint8)
    deals = np.zeros(len(bet.matches), np.int64)
    for representative, size in enumerate(classes.sizes):
        keys, (counts,) = counter.count(representative, np.zeros(len(second), np.int64), showdowns)
        deals[bet.match_index(keys)] += counts * size
    return list(deals.tolist())
