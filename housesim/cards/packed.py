"""A few cards, in the order dealt, as one number, so that a log keeps millions of hands in little memory.

Each card takes six bits, with the first card lowest, and is stored as its number plus one.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE

Numbers = NDArray[Any]

NO_CARDS = 0
MAX_CARDS = 10

_CARD_BITS = 6
_CARD_MASK = (1 << _CARD_BITS) - 1
# Tables are looked up three cards at a time.
_TRIPLE_BITS = 3 * _CARD_BITS


def packed_type(size: int) -> type[np.unsignedinteger[Any]]:
    """The smallest type that holds `size` cards."""
    return np.uint32 if size * _CARD_BITS <= 32 else np.uint64


def pack(cards: Sequence[Any] | Numbers) -> Any:
    """Pack some cards, or an array for each of them, which must be of the `packed_type`."""
    return sum((card + 1) << (place * _CARD_BITS) for place, card in enumerate(cards))


def unpack(packed: int) -> tuple[int, ...]:
    """The cards of one hand."""
    return tuple((packed >> shift & _CARD_MASK) - 1 for shift in range(0, packed.bit_length(), _CARD_BITS))


def unpack_all(packed: Numbers, size: int) -> NDArray[np.uint8]:
    """`[position, hand]`: the first `size` cards of each hand. A missing card comes out as 255."""
    return np.array([(packed >> (place * _CARD_BITS) & _CARD_MASK).astype(np.uint8) - 1 for place in range(size)])


def card_masks(packed: Numbers) -> NDArray[np.uint64]:
    """For each hand, a bit for each of its cards. A hand that holds a card twice has too few."""
    if (size := _most_cards(packed)) <= 3:
        return _triple_masks()[packed]
    triples = (packed >> shift & ((1 << _TRIPLE_BITS) - 1) for shift in range(0, size * _CARD_BITS, _TRIPLE_BITS))
    return np.asarray(np.bitwise_or.reduce([_triple_masks()[each] for each in triples]))


def card_counts(packed: Numbers) -> Numbers:
    """How many cards each hand has, counting a repeated card each time."""
    shifts = range(0, _most_cards(packed) * _CARD_BITS, _CARD_BITS)
    return sum((packed >> shift > 0 for shift in shifts), np.zeros(len(packed), np.uint8))


def starts_with(packed: Numbers, first: Numbers) -> NDArray[np.bool_]:
    """Whether each hand begins with the cards of another."""
    return np.asarray(packed & (np.uint64(1) << card_counts(first) * np.uint8(_CARD_BITS)) - np.uint64(1) == first)


def in_order(packed: Numbers) -> Numbers:
    """The same cards packed from the lowest, which makes equal hands equal numbers."""
    return _triples_in_order()[packed] if (size := _most_cards(packed)) <= 3 else _sorted(packed, size)


def _most_cards(packed: Numbers) -> int:
    return -(-int(packed.max(initial=0)).bit_length() // _CARD_BITS)


def _sorted(packed: Numbers, size: int) -> Numbers:
    cards = np.sort(unpack_all(packed, size), axis=0) + np.uint8(1)
    return np.asarray(sum(each.astype(packed.dtype) << (place * _CARD_BITS) for place, each in enumerate(cards)))


@cache
def _triples_in_order() -> Numbers:
    return _sorted(np.arange(1 << _TRIPLE_BITS, dtype=np.uint32), 3)


@cache
def _triple_masks() -> NDArray[np.uint64]:
    bits = np.zeros(1 << _CARD_BITS, np.uint64)
    bits[1 : DECK_SIZE + 1] = np.uint64(1) << np.arange(DECK_SIZE, dtype=np.uint64)
    return np.asarray(bits[:, None, None] | bits[:, None] | bits).ravel()
