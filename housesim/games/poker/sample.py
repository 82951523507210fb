"""A sample of the cards that the simulated poker dealer deals, for the shuffle test of `selftest`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.jit import lean_jit
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new
from housesim.games.poker.kernel.dealer import deal_street
from housesim.games.poker.kernel.simulated_hand import SimulatedHand, start_hand
from housesim.games.poker.kernel.state import Hand, Rules

_PLAYERS, _CARDS_EACH = 6, 4


def dealt_cards(seed: int, deals: int) -> NDArray[np.uint8]:
    """The hole cards of `deals` six-player Omaha hands from a seed, one row per hand."""
    rules = new(Rules, streets=1, down_cards=[_CARDS_EACH])
    hand = new(Hand, rules=rules, players=_PLAYERS, stack=[1] * _PLAYERS)
    cards = np.empty((deals, _PLAYERS, _CARDS_EACH), np.uint8)
    deal_first_streets(new(SimulatedHand, hand=hand, shuffles=open_generator(seed, 0, Purpose.CARDS)), cards)
    return cards.reshape(deals, -1)


@lean_jit
def deal_first_streets(simulated: SimulatedHand, cards: NDArray[Any]) -> None:
    """Deal the first street of many hands into `cards[deal, player, place]`."""
    for deal in range(len(cards)):
        start_hand(simulated)
        deal_street(simulated.deck, simulated.hand)
        for player in range(cards.shape[1]):
            for place in range(cards.shape[2]):
                cards[deal, player, place] = simulated.hand.cards[player][place]
