"""Deals baccarat from a shoe."""

from collections.abc import Mapping

import numpy as np

from housesim.banked.conditions import BANKER, PLAYER, Position
from housesim.banked.shoes.rounds import HandRows, Rounds
from housesim.cards.deck import DECK_SIZE, NOT_DRAWN, SUITS
from housesim.cards.sets import Numbers
from housesim.cards.shoe import Shoe, end_round, start_round
from housesim.core.jit import inline_jit, lean_jit
from housesim.games.baccarat.rules import POSITIONS, STOOD, VALUES, draw_tables

_POINTS = np.append(np.repeat(VALUES.points, len(SUITS)), STOOD).astype(np.uint8)
# A look-up is quicker than a branch that the processor cannot predict.
_IF_DRAWN = np.array([[NOT_DRAWN] * DECK_SIZE, range(DECK_SIZE)], np.uint8)


class BaccaratRounds(Rounds):
    """The next rounds of a shoe."""

    def __init__(self, shoe: Shoe, rounds: int, seats: int) -> None:
        self._seats, self._cards = seats, np.empty((len(POSITIONS), rounds), np.uint8)
        self.shoes = np.empty(rounds, np.int32)
        deal_rounds(shoe, *draw_tables(), self._cards, self.shoes)

    def cards_for_lines(self, _seat: int, /) -> Mapping[Position, Numbers]:
        return dict(zip(POSITIONS, self._cards, strict=True))

    def _hand_rows(self) -> HandRows:
        rounds, seats = np.divmod(np.arange(len(self.shoes) * self._seats), self._seats)
        cards, zeros = self._cards[:, rounds], np.zeros(len(rounds), np.uint8)
        return HandRows(rounds, seats, zeros, zeros, {PLAYER: cards[:3], BANKER: cards[3:]})


@inline_jit
def _deal_round(shoe: Shoe, player_draws: Numbers, banker_draws: Numbers, cards: Numbers, each: int) -> int:
    """Deal one round, and give the place in the shoe at which it ends."""
    order, place = shoe.order, shoe.dealt
    first, bankers_first, second, bankers_second = order[place], order[place + 1], order[place + 2], order[place + 3]
    player = (_POINTS[first] + _POINTS[second]) % 10
    banker = (_POINTS[bankers_first] + _POINTS[bankers_second]) % 10
    draws = int(player_draws[player, banker])
    third, place = _IF_DRAWN[draws, order[place + 4]], place + 4 + draws
    draws = int(banker_draws[player, banker, _POINTS[third]])
    cards[0, each], cards[1, each], cards[2, each] = first, second, third
    cards[3, each], cards[4, each], cards[5, each] = bankers_first, bankers_second, _IF_DRAWN[draws, order[place]]
    return place + draws


@lean_jit
def deal_rounds(shoe: Shoe, player_draws: Numbers, banker_draws: Numbers, cards: Numbers, shoes: Numbers) -> None:
    """Fill `cards[position, round]`, with the Player's three and then the Banker's, and each round's shoe."""
    for each in range(len(shoes)):
        start_round(shoe, len(cards))
        while not end_round(shoe, _deal_round(shoe, player_draws, banker_draws, cards, each)):
            pass
        shoes[each] = shoe.first_round
