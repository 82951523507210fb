"""Deals the top of a freshly shuffled deck for many hands at once, without bias.

A deal is a series of picks: one of 52 cards, one of the 51 left, and so on. Half a *word*, which is a random 64-bit
number, makes three picks by multiplication (Lemire's method, with its rejection step). The loops run across hands, not
across cards, so that the compiler can work on many hands in one instruction.
"""

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE
from housesim.core.jit import inline_jit, jit, lean_jit
from housesim.core.stream_lanes import Lanes, fill_from_lanes, next_in_lane
from housesim.core.streams import Stream, load_state, next_word, save_state

CARDS_PER_STREAM = 6

Cards = NDArray[np.uint8]
Words = NDArray[np.uint64]

_HANDS_IN_CACHE = 1024
_HALF_BITS = np.uint64(32)
_LOW_HALF = np.uint64(0xFFFF_FFFF)


def deal(streams: Stream, cards: Cards) -> None:
    """Fill `cards[row, deal]`, where a row is a position in the shuffled deck. Each stream fills six rows.

    A row's cards do not depend on how many rows follow it, nor on how the hands are split among calls.
    """
    _pick(streams, cards)
    _turn_picks_into_cards(cards)


def deal_side_by_side(streams: NDArray[np.uint64], cards: Cards) -> None:
    """Deal from several sets of streams at once, which is quicker. `streams` is as `open_lanes` gives it.

    The lanes take turns, so a lane's `cards[:, lane::lanes]` are those that `deal` gives from its streams alone.
    """
    _pick_side_by_side(streams, cards)
    _turn_picks_into_cards(cards)


@jit
def _pick(streams: Stream, cards: Cards) -> None:
    words = np.empty(_HANDS_IN_CACHE, np.uint64)
    for number in range(len(streams)):
        first = number * CARDS_PER_STREAM
        left = DECK_SIZE - first
        for start in range(0, cards.shape[1], _HANDS_IN_CACHE):
            some = words[: min(_HANDS_IN_CACHE, cards.shape[1] - start)]
            _pick_six(streams[number], some, left, cards[first : first + CARDS_PER_STREAM], start)


@lean_jit
def _pick_six(stream: Stream, words: Words, left: int, picks: Cards, start: int) -> None:
    """About 1 word in 40,000 would favor some picks. Only if one is met is each word tested, and redrawn."""
    state = load_state(stream)
    for index in range(len(words)):
        words[index], state = next_word(state)
    while not _pick_from_both_halves(words, left, picks, start):
        state, kept = load_state(stream), 0
        while kept < len(words):
            words[kept], state = next_word(state)
            kept += _are_both_halves_fair(words[kept], left)
    save_state(stream, state)


@jit
def _pick_side_by_side(streams: NDArray[np.uint64], cards: Cards) -> None:
    lanes = streams.shape[2]
    words = np.empty((_HANDS_IN_CACHE // lanes, lanes), np.uint64)
    for number in range(len(streams)):
        first = number * CARDS_PER_STREAM
        left, picks = DECK_SIZE - first, cards[first : first + CARDS_PER_STREAM]
        for start in range(0, cards.shape[1], words.size):
            some = words[: min(len(words), (cards.shape[1] - start) // lanes)]
            fill_from_lanes(streams[number], some)
            while not _pick_from_both_halves(some.ravel(), left, picks, start):
                _drop_unfair_words(streams[number], some, left)


@inline_jit
def _drop_unfair_words(lanes: Lanes, words: Words, left: int) -> None:
    """Move each lane's fair `words[step, lane]` up, and draw new ones to follow them."""
    for lane in range(words.shape[1]):
        read = kept = 0
        while kept < len(words):
            words[kept, lane] = words[read, lane] if read < len(words) else next_in_lane(lanes, lane)
            kept += _are_both_halves_fair(words[kept, lane], left)
            read += 1


@lean_jit
def _pick_from_both_halves(words: Words, left: int, picks: Cards, start: int) -> bool:
    """Whether every word was fair."""
    is_low_fair = _pick_three(words, np.uint64(0), left, picks[:3], start)
    return is_low_fair & _pick_three(words, _HALF_BITS, left - 3, picks[3:], start)


@inline_jit
def _are_both_halves_fair(word: np.uint64, left: int) -> bool:
    return _is_fair(word & _LOW_HALF, left) and _is_fair(word >> _HALF_BITS, left - 3)


@inline_jit
def _ways_to_pick_three(left: int) -> int:
    """Picks past the end of the deck are not used, and must not make this zero."""
    return max(left, 1) * max(left - 1, 1) * max(left - 2, 1)


@inline_jit
def _is_fair(half: np.uint64, left: int) -> bool:
    ways = _ways_to_pick_three(left)
    return int(half) * ways % 2**32 >= 2**32 % ways


@lean_jit
def _pick_three(words: Words, shift: np.uint64, left: int, picks: Cards, start: int) -> bool:
    """Whether every word was fair. What the three picks leave of a word is what `_is_fair` tests."""
    first, second, third = picks[0, start:], picks[1, start:], picks[2, start:]
    surplus, shortfalls = np.uint64(2**32 % _ways_to_pick_three(left)), np.uint64(0)
    for hand in range(len(words)):
        product = ((words[hand] >> shift) & _LOW_HALF) * np.uint32(max(left, 1))
        first[hand] = product >> _HALF_BITS
        product = (product & _LOW_HALF) * np.uint32(max(left - 1, 1))
        second[hand] = product >> _HALF_BITS
        product = (product & _LOW_HALF) * np.uint32(max(left - 2, 1))
        third[hand] = product >> _HALF_BITS
        # A difference below zero wraps, and sets the high half.
        shortfalls |= (product & _LOW_HALF) - surplus
    return bool(shortfalls <= _LOW_HALF)


@jit
def _turn_picks_into_cards(cards: Cards) -> None:
    """A pick counts only the cards left at its turn. Putting the earlier cards back, last first, makes it a card."""
    for row in range(len(cards) - 2, -1, -1):
        for later_row in range(row + 1, len(cards)):
            earlier, later = cards[row], cards[later_row]
            for hand in range(len(later)):
                later[hand] += later[hand] >= earlier[hand]
