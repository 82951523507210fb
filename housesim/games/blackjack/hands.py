"""Blackjack hands: their totals, how they end against the dealer's, and a table of them all for the solver and kernel.

A card's *value* here is an index from 0 for the ace to 9 for a ten or a picture.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from housesim.banked.conditions import NAMED_VALUES
from housesim.cards.deck import SUITS
from housesim.cards.sets import Numbers

POINTS = NAMED_VALUES["blackjack"]
ACE, TEN, VALUES = 0, 9, 10
VALUE_NAMES = "A23456789T"
VALUE_OF_CARD = np.repeat(np.array(POINTS.points, np.uint8) - 1, len(SUITS))

BEST, DEALER_STANDS = 21, 17
# A finished hand's score is its total, or one of these.
BUST, NATURAL, SURRENDERED, EVEN_MONEY = 22, 23, 24, 25
SCORES = 26


class Total(NamedTuple):
    """A hand's best total. It is soft if an ace counts as 11."""

    points: int
    is_soft: bool

    @classmethod
    def of(cls, values: Sequence[int]) -> "Total":
        hard = sum(values) + len(values)
        points = int(POINTS.total(hard, ACE in values))
        return cls(points, points != hard)

    def __str__(self) -> str:
        return f"{'soft' if self.is_soft else 'hard'} {self.points}"

    def dealer_draws(self, hits_soft_17: bool) -> bool:
        """Whether a dealer with this total takes another card."""
        return self.points < DEALER_STANDS or (hits_soft_17 and self == (DEALER_STANDS, True))


def values_of(cards: Sequence[int]) -> list[int]:
    """The value of each card."""
    return [POINTS.points[card // len(SUITS)] - 1 for card in cards]


class Ending(StrEnum):
    """How one hand ends, best first."""

    BLACKJACK = "Blackjack"
    EVEN_MONEY = "Even money"
    WIN = "Beats the dealer"
    PUSH = "Ties the dealer"
    BOTH_BLACKJACK = "Both have blackjack"
    RETURNED = "Split against a blackjack"
    SURRENDER = "Surrender"
    LOSE = "Loses to the dealer"
    BUST = "Bust"
    DEALER_BLACKJACK = "Dealer has blackjack"


def ending_of(player: int, dealer: int) -> Ending:
    """How a hand ends, from its score and the dealer's."""
    if player in (BUST, EVEN_MONEY):
        return Ending.BUST if player == BUST else Ending.EVEN_MONEY
    if dealer == NATURAL:
        return Ending.BOTH_BLACKJACK if player == NATURAL else Ending.DEALER_BLACKJACK
    if player in (NATURAL, SURRENDERED):
        return Ending.BLACKJACK if player == NATURAL else Ending.SURRENDER
    return Ending.WIN if dealer == BUST or player > dealer else Ending.PUSH if player == dealer else Ending.LOSE


class Hands(NamedTuple):
    """Every collection of values that has not bust, from the empty one. A card always leads to a later hand.

    One more index, after them all, stands for a hand that has bust.
    """

    values: list[tuple[int, ...]]
    totals: list[Total]
    counts: Numbers
    """`[hand, value]`."""
    after: Numbers
    """`[hand, value]`: the hand that one more card makes."""
    scores: Numbers
    """Each hand's total, and BUST at the end."""
    levels: list[slice]
    """The hands of each sum, with an ace as 1."""

    def index(self, values: Sequence[int]) -> int:  # type: ignore[override]
        """The hand that these values make."""
        hand = 0
        for value in values:
            hand = self.after.item(hand, value)
        return hand

    @property
    def sizes(self) -> Numbers:
        return np.asarray(self.counts.sum(axis=1))

    def dealer_draws(self, hits_soft_17: bool) -> Numbers:
        """For each hand, and the one that has bust, whether the dealer takes another card."""
        return np.array([*(total.dealer_draws(hits_soft_17) for total in self.totals), False])


def _with_sum(points: int, lowest: int = ACE) -> Iterator[tuple[int, ...]]:
    if not points:
        yield ()
    for value in range(lowest, min(points, VALUES)):
        yield from ((value, *rest) for rest in _with_sum(points - value - 1, value))


@cache
def all_hands() -> Hands:
    """The table of hands."""
    by_sum = [list(_with_sum(points)) for points in range(BEST + 1)]
    values, ends = [hand for level in by_sum for hand in level], np.cumsum([0, *map(len, by_sum)]).tolist()
    index, totals = {hand: number for number, hand in enumerate(values)}, list(map(Total.of, values))
    after = [[index.get(tuple(sorted((*hand, value))), len(values)) for value in range(VALUES)] for hand in values]
    return Hands(
        values,
        totals,
        np.array([[hand.count(value) for value in range(VALUES)] for hand in values], np.int64),
        np.array(after, np.int16),
        np.array([*(total.points for total in totals), BUST], np.uint8),
        list(map(slice, ends, ends[1:])),
    )
