"""A table of a shoe game. A seat's outcome is a situation of the counted bets, with a result of playing the hand."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import TYPE_CHECKING, Self

import numpy as np

from housesim.banked.bets import PayKind
from housesim.banked.drawing import DrawingRules
from housesim.banked.outcome_names import OutcomeNames
from housesim.banked.rules import Rules, Seat
from housesim.banked.settlement import Outcome, Situation
from housesim.banked.shoes.counting import ShoeCount, count_deals
from housesim.banked.shoes.hands import PlayedHand, ShoeOutcome
from housesim.banked.situation_keys import TOO_MANY_RESULTS
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Spot, Wager
from housesim.cards.sets import Numbers
from housesim.config.settings import GameSettings
from housesim.core.errors import InputError

# Numba is slow to import, and the exact math of a game with no decisions needs none of it.
if TYPE_CHECKING:
    from housesim.banked.shoes.rounds import Rounds
    from housesim.cards.shoe import Shoe


class ShoeOutcomeNames(OutcomeNames):
    """Names the outcomes of a shoe game: the main wager's by how the round ended, and any other's by its lines."""

    def ending(self, outcome: Outcome) -> str:
        assert isinstance(outcome, ShoeOutcome)
        return outcome.label

    def payout_row(self, spot: Spot, outcome: Outcome) -> str:
        bet = self._side_bet(spot.name)
        line = bet and self._line(bet, outcome, is_paid=True)
        return self.ending(outcome) if bet is None else line.label if line else bet.losing_label

    def sheet_row(self, wager: Wager, outcome: Outcome) -> str:
        line = (bet := self._side_bet(wager.name)) and self._line(bet, outcome, is_paid=True)
        return self.payout_row(wager.spots[0], outcome) + ", at the seed" * bool(line and line.meter_share)

    def place(self, name: str, outcome: Outcome) -> tuple[int, ...]:
        line = (bet := self._side_bet(name)) and self._line(bet, outcome, is_paid=True)
        return (self.ending_place(outcome) if bet is None else bet.lines.index(line) if line else len(bet.lines),)

    @staticmethod
    def ending_place(outcome: Outcome) -> int:
        assert isinstance(outcome, ShoeOutcome)
        return outcome.place


class ShoeTable(HouseTable, ABC):
    """What the tables of all shoe games share. Exact figures are for a fresh shoe.

    As it stands here, the cards alone decide every bet. A game with decisions has more than one of `results`.
    """

    kinds_of_hand: Sequence[PlayedHand] = ()
    """In a game that splits, each way in which one hand can end."""

    def __init__(self, settings: GameSettings, rules: Rules, seating: Sequence[Seat]) -> None:
        super().__init__(settings, rules, seating)
        assert rules.drawing is not None
        self.drawing: DrawingRules = rules.drawing
        self.names = ShoeOutcomeNames(rules)

    @abstractmethod
    def player_of_rounds(self, seats: Sequence[int]) -> "Callable[[Shoe, int], Rounds]":
        """A function that deals a shoe's next rounds to these seats, and plays them."""

    @abstractmethod
    def outcomes_in(self, situation: Situation) -> Sequence[ShoeOutcome]:
        """The outcome of each result, for one situation of the counted bets."""

    @cached_property
    def count(self) -> ShoeCount:
        """The count of the bets that the cards alone decide."""
        placed = {wager.spots[0].name for wager in self.placed_wagers}
        return count_deals(self.rules, placed - {self.rules.base_bet.name} if self.drawing.actions else placed)

    @property
    def deals(self) -> int:
        return self.count.deals

    @cached_property
    def outcomes(self) -> Sequence[ShoeOutcome]:
        first, *others = self.count.situations
        if len(outcomes := list(self.outcomes_in(first))) * len(self.count.situations) > np.iinfo(np.uint16).max:
            raise InputError(TOO_MANY_RESULTS)
        return outcomes + [each for situation in others for each in self.outcomes_in(situation)]

    @cached_property
    def possible_outcomes(self) -> list[Outcome]:
        return list(self.outcomes)

    def decides(self, seat: int) -> bool:
        return bool(self.drawing.actions) and self.rules.base_bet.name in self.seat_bets[seat]

    def is_joint_exact(self, seat: int) -> bool:
        return not self.decides(seat)

    def sampled_wagers(self, _seat: int, /) -> list[Wager]:
        return []

    def deals_by_outcome(self, _seat: int, /) -> Sequence[Fraction]:
        return list(map(Fraction, self.count.counts))

    @property
    def seats_share_outcomes(self) -> bool:
        return not self.drawing.actions

    def open_shoe(
        self, seed: int, chunk: int, seats: Sequence[int], is_fresh: bool = False
    ) -> Callable[[int], "tuple[Rounds, Numbers]"]:
        """A function that deals a chunk's next rounds to some seats, and gives them with `outcomes[seat, round]`."""
        from housesim.banked.shoes.rounds import keys_of
        from housesim.cards.shoe import open_shoe

        drawing, count, play = self.drawing, self.count, self.player_of_rounds(seats)
        shoe = open_shoe(seed, chunk, drawing.decks, 0 if is_fresh else drawing.cut, drawing.burn_cards)
        first_outcomes = count.by_key * np.uint16(len(self.outcomes) // len(count.situations))

        def deal(size: int) -> "tuple[Rounds, Numbers]":
            rounds = play(shoe, size)
            if rounds.results is None:
                shared = first_outcomes.take(keys_of(count.keys, rounds.cards_for_lines(0), size))
                return rounds, np.tile(shared, (len(seats), 1))
            if count.keys.classes:
                keys = [keys_of(count.keys, rounds.cards_for_lines(seat), size) for seat in range(len(seats))]
                return rounds, first_outcomes.take(keys) + rounds.results
            return rounds, rounds.results

        return deal

    def with_exact_pays(self) -> tuple[Self, int]:
        """The same table with no cap, and with bets so many times larger that no payout is rounded; and that factor."""
        pays = (line.pays for bet in self.rules.bets for line in bet.lines if line.pays)
        factor = 2 * self.rules.rounded_to * lcm(*(pay.value.denominator for pay in pays if pay.kind is PayKind.ODDS))
        seats = [replace(seat, placed=tuple((k, units * factor) for k, units in seat.placed)) for seat in self.seating]
        return type(self)(self.settings, self.rules.without_cap, seats), factor
