"""The 22,100 three-card hands: their categories, and how they rank."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import DECK_SIZE, RANKS, format_ranks, parse_cards

HAND_SIZE = 3
HAND_COUNT = comb(DECK_SIZE, HAND_SIZE)
DEALER_HANDS = comb(DECK_SIZE - HAND_SIZE, HAND_SIZE)

ACE = RANKS.index("A")
_LOW_STRAIGHT = (ACE, RANKS.index("3"), RANKS.index("2"))


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    FLUSH = 2
    STRAIGHT = 3
    THREE_OF_A_KIND = 4
    STRAIGHT_FLUSH = 5
    MINI_ROYAL = 6
    """Suited A-K-Q: the best straight flush, which some paytables give a line of its own."""

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()


Ranking = tuple[Category, tuple[int, ...]]
"""A category and the ranks that break a tie within it. The greater ranking wins."""


@cache
def ranking_of(ranks: tuple[int, ...], suited: bool) -> Ranking:
    high, middle, low = sorted(ranks, reverse=True)
    if high == low:
        return Category.THREE_OF_A_KIND, (high, middle, low)
    if middle in (high, low):
        return Category.PAIR, (middle, middle, high + low - middle)
    is_low_straight = (high, middle, low) == _LOW_STRAIGHT
    if is_low_straight or high - low == 2:
        # The ace of A-2-3 counts below the deuce.
        run = (middle, low, -1) if is_low_straight else (high, middle, low)
        if not suited:
            return Category.STRAIGHT, run
        return (Category.MINI_ROYAL if run[0] == ACE else Category.STRAIGHT_FLUSH), run
    return (Category.FLUSH if suited else Category.HIGH_CARD), (high, middle, low)


def ranking_in_words(ranking: Ranking) -> str:
    category, ranks = ranking
    return format_ranks(ranks) + (" suited" if category in _SUITED else "")


_SUITED = (Category.FLUSH, Category.STRAIGHT_FLUSH, Category.MINI_ROYAL)


def number_of_sorted(low: int, middle: int, high: int) -> int:
    """A hand's number: its place when hands are listed by highest card, then middle, then lowest."""
    return low + middle * (middle - 1) // 2 + high * (high - 1) * (high - 2) // 6


SPADE_ROYAL = number_of_sorted(*parse_cards("Qs Ks As"))


@dataclass(frozen=True)
class Hands:
    """Arrays indexed by a hand's number. A strength is an index into `rankings`, which lists the weakest first."""

    cards: NDArray[np.intp]
    strength: NDArray[np.uint16]
    category: NDArray[np.uint8]
    rankings: Sequence[Ranking]

    def strength_of(self, ranking: Ranking) -> int:
        return self.rankings.index(ranking)

    def strength_of_cards(self, cards: Sequence[int]) -> int:
        return int(self.strength[number_of_sorted(*sorted(cards))])


@cache
def all_hands() -> Hands:
    descending = combinations(range(DECK_SIZE - 1, -1, -1), HAND_SIZE)
    cards = np.array(list(descending), np.intp)[::-1, ::-1]
    ranks, suits = np.divmod(cards, 4)
    suited = (suits == suits[:, :1]).all(axis=1)
    of_hand = [ranking_of(tuple(each), flush) for each, flush in zip(ranks.tolist(), suited.tolist(), strict=True)]
    rankings = sorted(set(of_hand))
    strengths = {ranking: strength for strength, ranking in enumerate(rankings)}
    return Hands(
        cards,
        np.array([strengths[ranking] for ranking in of_hand], np.uint16),
        np.array([category for category, _ in of_hand], np.uint8),
        rankings,
    )
