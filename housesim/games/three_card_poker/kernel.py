"""Plays hands of three cards at compiled speed, where a seat's outcome follows from its hand and the showdown."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from housesim.banked.conditions import SHOWDOWNS, showdown_number
from housesim.cards.dealing import Cards
from housesim.cards.sets import Numbers
from housesim.core.jit import inline_jit, jit

Small = NDArray[np.uint16]
Value = TypeVar("Value", bound=np.generic)

_HAND_SIZE = 3
_STRENGTH_BITS = 16
_showdown_number = jit(showdown_number)


class FastPlay:
    """Turns `cards[row, deal]` into `outcomes[seat, deal]`. The dealer has the first three rows, then each seat.

    It makes no decision: each seat's strategy is already in `by_showdown`, the outcomes of `[seat, hand, showdown]`.
    """

    def __init__(self, by_showdown: Numbers, strengths: Numbers, qualifier: int) -> None:
        # A hand has a list of outcomes, one for each showdown. Equal lists are stored once, to stay in the CPU's cache.
        lists = np.ascontiguousarray(by_showdown).view(np.dtype((np.void, by_showdown.itemsize * len(SHOWDOWNS))))
        distinct, list_of_hand = np.unique(lists[..., 0], return_inverse=True)
        self._outcomes = distinct.view(by_showdown.dtype)
        self._strengths, self._qualifier = strengths.astype(np.uint16), np.uint16(qualifier)
        self._by_hand = (list_of_hand * len(SHOWDOWNS) << _STRENGTH_BITS | strengths).astype(np.uint32)

    def __call__(self, cards: Cards) -> Small:
        outcomes = np.empty((len(self._by_hand), cards.shape[1]), np.uint16)
        _play(cards, self._strengths, self._qualifier, self._by_hand, self._outcomes, outcomes)
        return outcomes


@jit
def _play(
    cards: Cards, strengths: Small, qualifier: np.uint16, by_hand: NDArray[np.uint32], lists: Small, outcomes: Small
) -> None:
    """`by_hand[seat, hand]` has the hand's strength in its low bits, and above them its outcomes' start in `lists`."""
    dealers = _look_up(strengths, _hand_indexes(cards[0], cards[1], cards[2]))
    for seat in range(len(outcomes)):
        first = (seat + 1) * _HAND_SIZE
        held = _look_up(by_hand[seat], _hand_indexes(cards[first], cards[first + 1], cards[first + 2]))
        indexes = _show_down(held, dealers, qualifier)
        for deal in range(len(indexes)):
            outcomes[seat, deal] = lists[indexes[deal]]


@jit
def _hand_indexes(first: Cards, second: Cards, third: Cards) -> Small:
    """Each hand's index among the 22,100 hands of three cards."""
    numbers = np.empty(len(first), np.uint16)
    for hand in range(len(numbers)):
        a, b, c = first[hand], second[hand], third[hand]
        middle = max(min(a, b), min(max(a, b), c))
        numbers[hand] = min(a, b, c) + _pairs_below(middle) + _triples_below(max(a, b, c))
    return numbers


@inline_jit
def _pairs_below(card: np.uint8) -> np.uint16:
    """One term of `combination_numbers`, in 16 bits so that 16 hands fit one instruction."""
    return np.uint16(np.uint16(card * (card - 1)) >> 1)


@inline_jit
def _triples_below(card: np.uint8) -> np.uint16:
    return np.uint16(_pairs_below(card) * (card - 2)) // np.uint16(3)


@jit
def _look_up(by_hand_number: NDArray[Value], hands: Small) -> NDArray[Value]:
    """A loop of its own, so that the arithmetic around it can be done on many hands at once."""
    values = np.empty(len(hands), by_hand_number.dtype)
    for hand in range(len(hands)):
        values[hand] = by_hand_number[hands[hand]]
    return values


@jit
def _show_down(held: NDArray[np.uint32], dealers: Small, qualifier: np.uint16) -> Small:
    indexes = np.empty(len(held), np.uint16)
    for deal in range(len(indexes)):
        indexes[deal] = (held[deal] >> _STRENGTH_BITS) + _showdown_number(
            np.uint16(held[deal]), dealers[deal], qualifier
        )
    return indexes
