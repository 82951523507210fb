"""Deals baccarat from a shoe."""

from collections.abc import Mapping

import numpy as np

from housesim.banked.conditions import BANKER, PLAYER, Position
from housesim.banked.shoes.rounds import HandRows, Rounds
from housesim.cards.deck import NOT_DRAWN, SUITS
from housesim.cards.sets import Numbers
from housesim.cards.shoe import Shoe, draw, start_round
from housesim.core.jit import lean_jit
from housesim.games.baccarat.rules import POSITIONS, STOOD, VALUES, draw_tables

_POINTS = np.append(np.repeat(VALUES.points, len(SUITS)), STOOD).astype(np.uint8)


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


@lean_jit
def deal_rounds(shoe: Shoe, player_draws: Numbers, banker_draws: Numbers, cards: Numbers, shoes: Numbers) -> None:
    """Fill `cards[position, round]`, with the Player's three and then the Banker's, and each round's shoe."""
    for each in range(len(shoes)):
        start_round(shoe)
        first, bankers_first, second, bankers_second = draw(shoe), draw(shoe), draw(shoe), draw(shoe)
        player = (_POINTS[first] + _POINTS[second]) % 10
        banker = (_POINTS[bankers_first] + _POINTS[bankers_second]) % 10
        third = draw(shoe) if player_draws[player, banker] else NOT_DRAWN
        bankers_third = draw(shoe) if banker_draws[player, banker, _POINTS[third]] else NOT_DRAWN
        cards[0, each], cards[1, each], cards[2, each] = first, second, third
        cards[3, each], cards[4, each], cards[5, each] = bankers_first, bankers_second, bankers_third
        shoes[each] = shoe.first_round
