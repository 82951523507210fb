"""A sample of the cards that the trump game is dealt, for the shuffle test of `selftest`."""

import numpy as np
from numpy.typing import NDArray

from housesim.cards.deck import DECK_SIZE
from housesim.core.jit import lean_jit
from housesim.core.streams import Purpose, open_generator
from housesim.core.structs import new
from housesim.games.thousand_points.kernel.match import Match, Outcome, ScoreLine, begin_deal

_DEALS_IN_A_MATCH = 12


def dealt_cards(seed: int, deals: int) -> NDArray[np.uint8]:
    """The shuffled decks of `deals` deals from a seed, one row per deal."""
    cards = np.empty((deals, DECK_SIZE), np.uint8)
    shuffle_decks(new(Match, source=open_generator(seed, 0, Purpose.CARDS)), new(Outcome), new(ScoreLine), cards)
    return cards


@lean_jit
def shuffle_decks(match: Match, outcome: Outcome, line: ScoreLine, cards: NDArray[np.uint8]) -> None:
    """Fill each row of `cards` with a deck, shuffled as a match shuffles it."""
    for deal in range(len(cards)):
        outcome.deals = deal % _DEALS_IN_A_MATCH
        begin_deal(match, outcome, line, DECK_SIZE)
        for place in range(DECK_SIZE):
            cards[deal, place] = match.deck[place]
