"""A baccarat table. Every seat bets on the same two hands, so all have the same outcome."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from housesim.banked.settlement import Situation
from housesim.banked.shoes.hands import ShoeOutcome
from housesim.banked.shoes.table import ShoeTable
from housesim.games.baccarat.rules import RESULT_WORDS

if TYPE_CHECKING:
    from housesim.banked.shoes.rounds import Rounds
    from housesim.cards.shoe import Shoe


class BaccaratTable(ShoeTable):
    """A baccarat table with its rules and seats."""

    def outcomes_in(self, situation: Situation) -> Sequence[ShoeOutcome]:
        assert situation.showdown is not None
        result = situation.showdown.result
        return [
            ShoeOutcome(situation, self.definition.paths[0], RESULT_WORDS[result], list(RESULT_WORDS).index(result))
        ]

    def player_of_rounds(self, seats: Sequence[int]) -> "Callable[[Shoe, int], Rounds]":
        from housesim.games.baccarat.kernel import BaccaratRounds

        return partial(BaccaratRounds, seats=len(seats))
