"""The cards that a full table is dealt, for `selftest`."""

import numpy as np
from numpy.typing import NDArray

from housesim.cards.dealing import CARDS_PER_STREAM, deal
from housesim.core.streams import Purpose, open_streams

_STREAMS_AT_A_FULL_TABLE = 4


def dealt_cards(seed: int, deals: int) -> NDArray[np.uint8]:
    """`[deal, position]`: the cards that a run with this seed deals first to a full table."""
    cards = np.empty((_STREAMS_AT_A_FULL_TABLE * CARDS_PER_STREAM, deals), np.uint8)
    deal(open_streams(seed, 0, Purpose.CARDS, _STREAMS_AT_A_FULL_TABLE), cards)
    return cards.T
