"""Sets of cards as 64-bit integers, and every way to deal a few cards, for arrays of many hands at once.

A set has 16 bits for each suit, and within them a bit for each rank. A *pile* is some cards whose order does not
matter, such as a whole hand.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache, cached_property
from itertools import permutations
from math import comb, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE, RANKS, RED_SUITS, SUITS

Numbers = NDArray[Any]
"""A NumPy array of any type of number."""
CardSets = NDArray[np.int64]

SUIT_BITS = 16
ALL_RANKS = (1 << len(RANKS)) - 1
SET_OF_CARD = np.array([1 << (card % len(SUITS) * SUIT_BITS + card // len(SUITS)) for card in range(DECK_SIZE)])

BINOMIALS = np.array([[comb(card, size) for card in range(DECK_SIZE)] for size in range(9)])


def as_sets(cards: Iterable[Numbers]) -> Any:
    """The set of each hand, from an array for each of its cards. With no cards it is 0."""
    return sum((SET_OF_CARD[each] for each in cards), np.int64(0))


def cards_in_sets(sets: CardSets, size: int) -> NDArray[np.uint8]:
    """`[position, hand]`: the cards of each set of `size`, lowest first."""
    return np.nonzero(sets[:, None] & SET_OF_CARD)[1].astype(np.uint8).reshape(len(sets), size).T


def combination_numbers(cards: Numbers) -> Numbers:
    """For `cards[position, hand]`, each hand's index among all of its size, listed by highest card, then the next."""
    return np.asarray(sum(BINOMIALS[size][each] for size, each in enumerate(np.sort(cards, axis=0), 1)))


@cache
def all_combinations(size: int) -> NDArray[np.uint8]:
    """`[position, hand]`: every choice of `size` cards, in the order of `combination_numbers`."""
    if size == 0:
        return np.zeros((0, 1), np.uint8)
    counts = BINOMIALS[size - 1]
    lower = all_combinations(size - 1)[:, np.concatenate([np.arange(count) for count in counts])]
    return np.vstack([lower, np.repeat(np.arange(DECK_SIZE, dtype=np.uint8), counts)])


def ways_to_deal(sizes: Iterable[int], deck: int = DECK_SIZE) -> int:
    """How many ways there are to deal piles of these sizes, when the order within a pile does not matter."""
    ways = 1
    for size in sizes:
        ways, deck = ways * comb(deck, size), deck - size
    return ways


class Arrangements:
    """Every way to deal piles of cards of these sizes, when the order within a pile does not matter."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self._sizes = sizes
        self.cards = all_combinations(0)
        """`[position, arrangement]`, pile after pile."""
        self.sets: CardSets = np.zeros(1, np.int64)
        for size in sizes:
            piles = all_combinations(size)
            sets = as_sets(piles)
            earlier, later = np.nonzero((self.sets[:, None] & sets) == 0)
            self.cards = np.vstack([self.cards[:, earlier], piles[:, later]])
            self.sets = self.sets[earlier] | sets[later]

    def __len__(self) -> int:
        return len(self.sets)

    def find(self, cards: Numbers) -> Numbers:
        """The index here of each hand of `cards[position, hand]`."""
        return np.asarray(self.by_number[self._numbers(cards)])

    @cached_property
    def by_number(self) -> Numbers:
        """The index here of each hand, by the combination numbers of its piles taken as the digits of one number."""
        indexes = np.zeros(prod(comb(DECK_SIZE, size) for size in self._sizes), np.int32)
        indexes[self._numbers(self.cards)] = np.arange(len(self))
        return indexes

    def _numbers(self, cards: Numbers) -> Numbers:
        numbers = np.zeros(cards.shape[1], np.intp)
        for pile in np.split(cards, np.cumsum(self._sizes)[:-1]):
            numbers = numbers * comb(DECK_SIZE, len(pile)) + combination_numbers(pile)
        return numbers


def suit_swaps(fixed_suits: Collection[int] = (), keeps_colors: bool = False) -> NDArray[np.uint8]:
    """`[swap, card]`: what each card becomes under each way to exchange the suits.

    Hands that such a swap turns into each other have the same odds, so only one of them needs to be counted.
    """
    swaps = [
        suits
        for suits in permutations(range(len(SUITS)))
        if all(suits[suit] == suit for suit in fixed_suits)
        and not (keeps_colors and len({suits[suit] in RED_SUITS for suit in RED_SUITS}) > 1)
    ]
    ranks, suits = np.divmod(np.arange(DECK_SIZE), len(SUITS))
    return np.asarray(ranks * len(SUITS) + np.array(swaps)[:, suits], np.uint8)


def first_equivalents(hands: Arrangements, swaps: NDArray[np.uint8]) -> tuple[Numbers, Numbers]:
    """For each of `hands`, the first hand that a swap turns it into, and which swap does so."""
    swapped = np.array([hands.find(swap[hands.cards]) for swap in swaps])
    return swapped.min(axis=0), swapped.argmin(axis=0)
