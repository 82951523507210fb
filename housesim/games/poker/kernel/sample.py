"""The dealer's cards alone, for testing the shuffle."""

from typing import Any

from numpy.typing import NDArray

from housesim.core.jit import lean_jit
from housesim.games.poker.kernel.dealer import deal_street
from housesim.games.poker.kernel.felt import Felt, start_hand


@lean_jit
def deal_first_streets(felt: Felt, cards: NDArray[Any]) -> None:
    """Fill `cards[deal, player, place]`."""
    for deal in range(len(cards)):
        start_hand(felt)
        deal_street(felt.deck, felt.hand)
        for player in range(cards.shape[1]):
            for place in range(cards.shape[2]):
                cards[deal, player, place] = felt.hand.cards[player][place]
