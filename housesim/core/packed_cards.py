"""Three cards, in the order dealt, as one number, so that a table can be looked up for millions of hands at once."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.cards import DECK_SIZE

NO_CARDS = 0


def pack(cards: Sequence[Any]) -> Any:
    """Three cards, or three arrays of them."""
    first, second, third = cards
    return 1 + (first * DECK_SIZE + second) * DECK_SIZE + third


def unpack(packed: int) -> tuple[int, ...]:
    return () if packed == NO_CARDS else tuple(unpacked()[packed].tolist())


@cache
def unpacked() -> NDArray[np.uint8]:
    """`[packed, place]`. NO_CARDS has a card past the deck's last in each place."""
    cards = np.indices((DECK_SIZE,) * 3, np.uint8).reshape(3, -1).T
    return np.concatenate([np.full((1, 3), DECK_SIZE, np.uint8), cards])


@cache
def card_masks() -> NDArray[np.uint64]:
    """`[packed]`: a bit for each card. A hand that holds a card twice has fewer than three."""
    masks: NDArray[np.uint64] = np.bitwise_or.reduce(np.uint64(1) << unpacked().astype(np.uint64), axis=1)
    masks[NO_CARDS] = 0
    return masks


@cache
def in_order() -> NDArray[np.uint32]:
    """`[packed]`: the same cards packed from the lowest, which makes equal hands equal numbers."""
    low, middle, high = np.sort(unpacked().astype(np.uint32), axis=1).T
    ordered: NDArray[np.uint32] = 1 + (low * DECK_SIZE + middle) * DECK_SIZE + high
    ordered[NO_CARDS] = NO_CARDS
    return ordered
