"""Deals the top of a freshly shuffled deck for many hands at once, without bias.

A deal is a series of picks: one of 52 cards, one of the 51 left, and so on. Half a random word makes three
picks by multiplication (Lemire's method, with its rejection step). The loops run across hands, not across
cards, so that the compiler can work on many hands in one instruction.
"""

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import DECK_SIZE
from housesim.core.jit import inline_jit, jit
from housesim.core.streams import Stream, load_state, next_word, save_state

CARDS_PER_STREAM = 6

Cards = NDArray[np.uint8]
Ways = tuple[np.uint32, np.uint32]
"""How many there are, and what 2**32 leaves over when it is shared among them."""

_HANDS_IN_CACHE = 1024
_HALF_BITS = np.uint64(32)
_LOW_HALF = np.uint64(0xFFFF_FFFF)


@jit
def deal(streams: Stream, cards: Cards) -> None:
    """Fill `cards[position, hand]`, six positions from each stream.

    A position's cards do not depend on how many positions follow it, nor on how the hands are split among calls.
    """
    words = np.empty(_HANDS_IN_CACHE, np.uint64)
    for number in range(len(streams)):
        first = number * CARDS_PER_STREAM
        left = DECK_SIZE - first
        for start in range(0, cards.shape[1], _HANDS_IN_CACHE):
            some = words[: min(_HANDS_IN_CACHE, cards.shape[1] - start)]
            _fill_fair_words(streams[number], some, left)
            _pick_three(some, np.uint64(0), left, cards[first : first + 3], start)
            _pick_three(some, _HALF_BITS, left - 3, cards[first + 3 : first + 6], start)
    # A pick counts only the cards left at its turn. Putting the earlier cards back, last first, makes it a card.
    for earlier in range(len(cards) - 2, -1, -1):
        for later in range(earlier + 1, len(cards)):
            _step_over(cards[earlier], cards[later])


@jit
def _fill_fair_words(stream: Stream, words: NDArray[np.uint64], left: int) -> None:
    """Fill `words`, passing over the few (about 1 in 40,000) that would favour some picks from `left` cards."""
    low_ways, high_ways = _ways_to_pick_three(left), _ways_to_pick_three(left - 3)
    state = load_state(stream)
    for place in range(len(words)):
        words[place], state = next_word(state)
    unfair = np.uint32(0)
    for place in range(len(words)):
        unfair |= np.uint32(not _is_fair(words[place], low_ways, high_ways))
    if unfair:
        state, kept = load_state(stream), 0
        while kept < len(words):
            words[kept], state = next_word(state)
            kept += _is_fair(words[kept], low_ways, high_ways)
    save_state(stream, state)


@inline_jit
def _ways_to_pick_three(left: int) -> Ways:
    ways = np.uint32(left * (left - 1) * (left - 2))
    return ways, np.uint32(2**32 % ways)


@inline_jit
def _is_fair(word: np.uint64, low: Ways, high: Ways) -> np.bool_:
    low_product, high_product = np.uint32(word) * low[0], np.uint32(word >> _HALF_BITS) * high[0]
    return (np.uint32(low_product) >= low[1]) & (np.uint32(high_product) >= high[1])


@jit
def _pick_three(words: NDArray[np.uint64], shift: np.uint64, left: int, picks: Cards, start: int) -> None:
    first, second, third = picks[0, start:], picks[1, start:], picks[2, start:]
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
