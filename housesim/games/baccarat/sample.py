"""The first cards out of a shoe, for `selftest`. Blackjack's shoe is the same."""

import numpy as np
from numpy.typing import NDArray

from housesim.cards.shoe import Shoe, end_round, open_shoe, start_round
from housesim.core.jit import lean_jit

_CARDS = 20


def dealt_cards(seed: int, deals: int) -> NDArray[np.uint8]:
    """`[deal, position]`, from a fresh shoe of one deck, since the tests of a shuffle allow no card twice."""
    cards = np.empty((deals, _CARDS), np.uint8)
    deal_first_cards(open_shoe(seed, 0, decks=1, cut=0, burned=0), cards)
    return cards


@lean_jit
def deal_first_cards(shoe: Shoe, cards: NDArray[np.uint8]) -> None:
    """Fill `cards[round, position]`."""
    for each in range(len(cards)):
        start_round(shoe, _CARDS)
        for position in range(_CARDS):
            cards[each, position] = shoe.order[position]
        end_round(shoe, _CARDS)
