"""The progressive across a table: its meter, its envy prizes, and what they are worth to each seat."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.changes import Change, Changes, MeterReadings
from housesim.banked.wagers import ExtraPrize, Outlay
from housesim.games.three_card_poker.settlement import ENVIED_HANDS, ENVY, JACKPOT, PROGRESSIVE, envied_hand

if TYPE_CHECKING:
    from housesim.games.three_card_poker.table import ThreeCardTable


class Progressive:
    """The house pays the seed, the fixed prizes and the envy. The fund holds only what bets have added to the meter."""

    def __init__(self, table: "ThreeCardTable") -> None:
        assert table.settings.rules.progressive is not None
        self._table = table
        self.rules = table.settings.rules.progressive
        self.seats = [seat for seat in table.seats if PROGRESSIVE.name in table.seat_bets[seat]]
        self.step = self.rules.added_per_bet * len(self.seats)
        self._envied = {
            seat: np.array([envied_hand(outcome, table.seat_bets[seat], table.settings) for outcome in table.outcomes])
            for seat in self.seats
        }

    def _outcomes_with(self, hand: str, seat: int) -> list[int]:
        return list(np.flatnonzero(self._envied[seat] == hand).tolist())

    def deals_with(self, hand: str, seat: int) -> Fraction:
        counts = self._table.combinations(seat)
        return sum((counts[outcome] for outcome in self._outcomes_with(hand, seat)), Fraction())

    @cached_property
    def deals_per_jackpot(self) -> Fraction | None:
        """One seat at most holds the hand, so their chances add. None if it is always forfeited."""
        winning = sum(self.deals_with(JACKPOT, seat) for seat in self.seats)
        return self._table.deals / Fraction(winning) if winning else None

    @property
    def mean_growth(self) -> Fraction:
        """How far the meter is above its seed, on average, when it is won."""
        return self.step * (self.deals_per_jackpot or Fraction())

    def outlays(self, seat: int) -> Iterator[Outlay]:
        if seat in self.seats:
            yield Outlay(PROGRESSIVE, self.rules.added_per_bet, range(len(self._table.outcomes)), None)
            for hand, prize in self.rules.envy:
                outcomes = self._outcomes_with(hand, seat)
                yield from (Outlay(ENVY, prize, outcomes, other) for other in self.seats if other != seat)

    def extra_prizes(self, seat: int) -> Iterator[ExtraPrize]:
        if seat in self.seats:
            label = "Plus the meter above its seed, on average"
            yield ExtraPrize(PROGRESSIVE, label, self.deals_with(JACKPOT, seat), self.mean_growth)
            for hand, prize in self.rules.envy:
                deals = sum((self.deals_with(hand, other) for other in self.seats if other != seat), Fraction())
                yield ExtraPrize(ENVY, f"Plus envy of another seat's {ENVIED_HANDS[hand]}", deals, Fraction(prize))

    @cached_property
    def _is_envied(self) -> dict[int, NDArray[np.bool_]]:
        return {seat: hands != "" for seat, hands in self._envied.items()}

    def apply(self, outcomes: NDArray[Any], opening: int) -> tuple[dict[Change, Changes], MeterReadings]:
        """For some deals in order, from a meter at `opening`."""
        table = self._table
        hands = np.flatnonzero(np.any([self._is_envied[seat].take(outcomes[seat]) for seat in self.seats], axis=0))
        held = np.stack([self._envied[seat][outcomes[seat, hands]] for seat in self.seats], axis=1)
        envy, from_fund = np.zeros((2, len(hands), len(table.seats), len(table.spots)), np.int64)
        caused = np.sum([(held == hand) * prize for hand, prize in self.rules.envy], axis=0)
        envy[:, self.seats, table.spots.index(ENVY)] = caused.sum(axis=1, keepdims=True) - caused
        wins = held == JACKPOT
        meter = MeterReadings(self.rules.seed, opening, self.step, hands[wins.any(axis=1)])
        from_fund[:, self.seats, table.spots.index(PROGRESSIVE)] = wins * (meter.at(hands) - meter.seed)[:, None]
        return {Change.ENVY: Changes(hands, envy), Change.FROM_FUND: Changes(hands, from_fund)}, meter
