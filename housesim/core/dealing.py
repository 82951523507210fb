"""Deals the top of a freshly shuffled deck for many hands at once, without bias.

A deal is a series of picks: one of 52 cards, one of the 51 left, and so on. Half a random word makes three
picks by multiplication (Lemire's method, with its rejection step). The loops run across hands, not across
cards, so that the compiler can work on many hands in one instruction.
"""

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import DECK_SIZE
from housesim.core.jit import jit
from housesim.core.streams import Stream, load_state, next_word, save_state

CARDS_PER_STREAM = 6

Cards = NDArray[np.uint8]

_HALF_BITS = np.uint64(32)
_LOW_HALF = np.uint64(0xFFFF_FFFF)


@jit
def deal(streams: Stream, cards: Cards) -> None:
    """Fill `cards[position, hand]`, six positions from each stream.

    A position's cards do not depend on how many positions follow it, nor on how the hands are split among calls.
    """
    words = np.empty(cards.shape[1], np.uint64)
    for number in range(len(streams)):
        first = number * CARDS_PER_STREAM
        left = DECK_SIZE - first
        _fill_fair_words(streams[number], words, left)
        _pick_three(words, np.uint64(0), left, cards[first], cards[first + 1], cards[first + 2])
        _pick_three(words, _HALF_BITS, left - 3, cards[first + 3], cards[first + 4], cards[first + 5])
    # A pick counts only the cards left at its turn. Putting the earlier cards back, last first, makes it a card.
    for earlier in range(len(cards) - 2, -1, -1):
        for later in range(earlier + 1, len(cards)):
            _step_over(cards[earlier], cards[later])


@jit
def _fill_fair_words(stream: Stream, words: NDArray[np.uint64], left: int) -> None:
    """Fill `words`, passing over the few (about 1 in 40,000) that would favour some picks from `left` cards."""
    low_ways = np.uint32(left * (left - 1) * (left - 2))
    high_ways = np.uint32((left - 3) * (left - 4) * (left - 5))
    low_surplus, high_surplus = np.uint32(2**32 % low_ways), np.uint32(2**32 % high_ways)
    state = load_state(stream)
    kept = np.uint64(0)
    while kept < np.uint64(len(words)):
        word, state = next_word(state)
        low, high = np.uint32(word), np.uint32(word >> _HALF_BITS)
        if np.uint32(low * low_ways) >= low_surplus and np.uint32(high * high_ways) >= high_surplus:
            words[kept] = word
            kept += np.uint64(1)
    save_state(stream, state)


@jit
def _pick_three(
    words: NDArray[np.uint64], shift: np.uint64, left: int, first: Cards, second: Cards, third: Cards
) -> None:
    for hand in range(len(words)):
        product = ((words[hand] >> shift) & _LOW_HALF) * np.uint32(left)
        first[hand] = product >> _HALF_BITS
        product = (product & _LOW_HALF) * np.uint32(left - 1)
        second[hand] = product >> _HALF_BITS
        product = (product & _LOW_HALF) * np.uint32(left - 2)
        third[hand] = product >> _HALF_BITS


@jit
def _step_over(earlier: Cards, later: Cards) -> None:
    for hand in range(len(later)):
        later[hand] += later[hand] >= earlier[hand]
