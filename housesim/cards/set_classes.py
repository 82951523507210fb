"""Gathers all sets of a few cards into *suit classes*: sets that a swap of suits turns into each other.

The sets of a class have the same odds, so a solver counts one representative of each. There are 2,598,960 sets of five
cards, and 134,459 classes of them.
"""

from functools import lru_cache
from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE, RANKS, SUITS
from housesim.cards.sets import ALL_RANKS, BINOMIALS, SUIT_BITS, CardSets, suit_swaps
from housesim.core.bits import lowest
from housesim.core.jit import inline_jit, jit

SuitSwaps = NDArray[np.uint8]
"""`[swap, suit]`: the suit that each one becomes. The first swap changes nothing."""

SWAP_BITS = 5
SWAP_MASK = (1 << SWAP_BITS) - 1

_RANK_COUNT = len(RANKS)
_NO_CLASS = -1


class SetClasses(NamedTuple):
    """The suit classes of all sets of one size."""

    sets: CardSets
    """The representative of each class."""
    sizes: NDArray[np.int64]
    by_number: NDArray[np.int32]
    """By `set_number`: the set's class above SWAP_BITS, and in them the swap that turns it into the representative."""
    swaps: SuitSwaps


@inline_jit
def card_index(bit: int) -> int:
    """The place from 0 to 51, among the cards of a set, of the card that has this bit."""
    return bit - (bit >> 4) * (SUIT_BITS - _RANK_COUNT)


@inline_jit
def set_number(cards: int) -> int:
    """The index of a set among all those of its size."""
    number, size = 0, 0
    while cards:
        size += 1
        number += BINOMIALS[size, card_index(lowest(cards))]
        cards &= cards - 1
    return number


@inline_jit
def swapped(cards: int, swaps: SuitSwaps, swap: int) -> int:
    """A set with its suits exchanged."""
    result = 0
    for suit in range(4):
        result |= (cards >> suit * SUIT_BITS & ALL_RANKS) << swaps[swap, suit] * SUIT_BITS
    return result


@inline_jit
def _spread(bits: int) -> int:
    """The set that has 13 bits for each suit, as one with SUIT_BITS for each."""
    cards = 0
    for suit in range(4):
        cards |= (bits >> suit * _RANK_COUNT & ALL_RANKS) << suit * SUIT_BITS
    return cards


@inline_jit
def _next_bits(bits: int) -> int:
    """The next greater integer that has as many bits set."""
    carried = bits + (bits & -bits)
    return carried | (bits ^ carried) >> 2 >> lowest(bits) if bits else 0


@jit
def _list_sets(size: int, sets: CardSets) -> None:
    bits = (1 << size) - 1
    for number in range(len(sets)):
        sets[number], bits = _spread(bits), _next_bits(bits)


@jit
def _find_classes(size: int, deck: int, inverses: NDArray[np.intp], classes: SetClasses) -> int:
    """Fill the arrays of `classes`, and give the number of classes. The first set met of each represents it."""
    bits, count = (1 << size) - 1, 0
    for number in range(len(classes.by_number)):
        if classes.by_number[number] == _NO_CLASS and _spread(bits) & ~deck == 0:
            classes.sets[count] = _spread(bits)
            for swap in range(len(inverses)):
                other = set_number(swapped(classes.sets[count], classes.swaps, swap))
                if classes.by_number[other] == _NO_CLASS:
                    classes.by_number[other] = count << SWAP_BITS | inverses[swap]
                    classes.sizes[count] += 1
            count += 1
        bits = _next_bits(bits)
    return count


@lru_cache(maxsize=8)
def all_sets(size: int) -> CardSets:
    """Every set of `size` cards of a full deck, in the order of `set_number`."""
    sets = np.empty(comb(DECK_SIZE, size), np.int64)
    _list_sets(size, sets)
    return sets


def find_set_classes(size: int, deck: int, fixed_suits: frozenset[int], keeps_colors: bool) -> SetClasses:
    """The classes of the sets of `size` cards of the set `deck`, under the swaps that `suit_swaps` allows."""
    swaps, total = np.ascontiguousarray(suit_swaps(fixed_suits, keeps_colors)[:, : len(SUITS)]), comb(DECK_SIZE, size)
    inverses = np.array([swaps.tolist().index(np.argsort(swap).tolist()) for swap in swaps])
    # The system gives no memory to the parts of these arrays that are never written.
    classes = SetClasses(
        np.zeros(total, np.int64), np.zeros(total, np.int64), np.full(total, _NO_CLASS, np.int32), swaps
    )
    count = _find_classes(size, deck, inverses, classes)
    return classes._replace(sets=classes.sets[:count].copy(), sizes=classes.sizes[:count].copy())


set_classes = lru_cache(maxsize=12)(find_set_classes)
