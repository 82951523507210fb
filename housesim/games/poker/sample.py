"""The cards that the poker dealer deals, for `selftest`."""

import numpy as np
from numpy.typing import NDArray

from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new
from housesim.games.poker.kernel.felt import Felt
from housesim.games.poker.kernel.sample import deal_first_streets
from housesim.games.poker.kernel.state import Hand, Rules

_PLAYERS, _CARDS_EACH = 6, 4


def dealt_cards(seed: int, deals: int) -> NDArray[np.uint8]:
    rules = new(Rules, streets=1, down_cards=[_CARDS_EACH])
    hand = new(Hand, rules=rules, players=_PLAYERS, stack=[1] * _PLAYERS)
    cards = np.empty((deals, _PLAYERS, _CARDS_EACH), np.uint8)
    deal_first_streets(new(Felt, hand=hand, shuffles=open_generator(seed, 0, Purpose.CARDS)), cards)
    return cards.reshape(deals, -1)
