"""A progressive across a table: its meter, its envy prizes, and what they are worth to each seat.

The house pays the seed, the fixed prizes and the envy. The fund holds only what bets have added to the meter.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from housesim.banked.definition import ENVY, Line
from housesim.banked.rules import Rules
from housesim.banked.settlement import Outcome, meter_prize, progressive_match
from housesim.banked.wagers import Adjustment, PayoutAdjustments, Spot, Stakes
from housesim.cards.sets import Numbers


@dataclass(frozen=True)
class HouseCost:
    """What some of a seat's outcomes cost the house besides its own payouts: an envy prize, or a contribution."""

    spot: Spot
    units: int
    outcomes: Sequence[int]
    to_seat: int | None


@dataclass(frozen=True)
class ExtraPrize:
    """What a seat receives in the long run on top of its own outcomes: the meter's growth, or an envy prize."""

    spot: Spot
    label: str
    combinations: Fraction
    units: Fraction


@dataclass(frozen=True)
class MeterReadings:
    """The meter over some deals. Each deal adds `step` before it is played."""

    step: int
    jackpots: Sequence[int]
    """The deals in which the meter was won, after a first entry of -1."""
    left: Sequence[int]
    """What was on the meter after each of those."""
    won_at: Mapping[tuple[int, int], int]
    """By deal and seat, the reading that a winner was paid from. Winners in one deal are paid in seat order."""

    def at(self, hands: Numbers) -> Numbers:
        """The reading as each of these deals is played."""
        last = np.searchsorted(self.jackpots, hands) - 1
        return np.asarray(np.array(self.left)[last] + self.step * (hands - np.array(self.jackpots)[last]))

    def after(self, hands: int) -> int:
        """The reading after the first `hands` deals."""
        return self.left[-1] + self.step * (hands - 1 - self.jackpots[-1])


class Progressive:
    """The progressive bet at one table. `chances(seat)` gives the chance of each of `outcomes`."""

    def __init__(
        self,
        rules: Rules,
        outcomes: Sequence[Outcome],
        seat_bets: Sequence[Stakes],
        chances: Callable[[int], Sequence[Fraction]],
    ) -> None:
        assert rules.meter is not None
        assert rules.progressive is not None
        self.meter, self.bet, self._spots, self._chances = rules.meter, rules.progressive, rules.spots, chances
        self.seats = [seat for seat, bets in enumerate(seat_bets) if self.bet.name in bets]
        self.step = self.meter.added_per_bet * len(self.seats)
        self._shares: dict[int, list[Fraction]] = {}
        self._envied: dict[int, list[Line | None]] = {}
        for seat in self.seats:
            matches = [progressive_match(rules, each.situation, each.path.action, seat_bets[seat]) for each in outcomes]
            paid = (self.bet.line_at(each.paid) if each else None for each in matches)
            first = (self.bet.line_at(each.first) if each else None for each in matches)
            self._shares[seat] = [line.meter_share if line else Fraction() for line in paid]
            self._envied[seat] = [line if line and line.earns_envy else None for line in first]

    def chance_of_meter(self, seat: int) -> Fraction:
        """The chance that the seat wins any share of the meter in one deal."""
        return sum(
            (chance for chance, share in zip(self._chances(seat), self._shares[seat], strict=True) if share), Fraction()
        )

    def mean_share(self, seat: int) -> Fraction:
        """The share of the meter that the seat wins in a deal, on average."""
        return sum(
            (chance * share for chance, share in zip(self._chances(seat), self._shares[seat], strict=True)), Fraction()
        )

    @cached_property
    def deals_per_jackpot(self) -> Fraction | None:
        """The mean number of deals between wins of the meter. None if no seat can win it."""
        chance = sum(map(self.chance_of_meter, self.seats), Fraction())
        return 1 / chance if chance else None

    @cached_property
    def mean_growth(self) -> Fraction:
        """How far the meter is above its seed, on average, when it is won. In time all that is added is paid."""
        share = sum(map(self.mean_share, self.seats), Fraction())
        return self.step / share if share else Fraction()

    def envied(self, seat: int, outcome: int) -> str | None:
        """The key of the line with which this seat earns the others an envy prize."""
        line = self._envied[seat][outcome] if seat in self.seats else None
        return line.key if line else None

    def house_costs(self, seat: int) -> Iterator[HouseCost]:
        """What a seat's bet costs the house besides its own payouts: the contribution, and other seats' envy prizes."""
        if seat in self.seats:
            yield HouseCost(self.bet.spot, self.meter.added_per_bet, range(len(self._envied[seat])), None)
            for key, prize in self.meter.envy.items():
                outcomes = self._envied_outcomes(key, seat)
                yield from (HouseCost(ENVY, prize, outcomes, other) for other in self.seats if other != seat)

    def extra_prizes(self, seat: int, deals: int) -> Iterator[ExtraPrize]:
        """What a seat receives in the long run besides its own payouts: the meter's growth, and envy prizes."""
        if seat not in self.seats:
            return
        if chance := self.chance_of_meter(seat):
            growth = self.mean_growth * self.mean_share(seat) / chance
            yield ExtraPrize(self.bet.spot, "Plus the meter above its seed, on average", chance * deals, growth)
        for line in (each for each in self.bet.lines if each.earns_envy):
            others = (other for other in self.seats if other != seat)
            chances = (
                self._chances(other)[each] for other in others for each in self._envied_outcomes(line.key, other)
            )
            label, prize = (
                f"Plus envy of another seat's {line.label_in_sentence}",
                Fraction(self.meter.envy.get(line.key, 0)),
            )
            yield ExtraPrize(ENVY, label, sum(chances, Fraction()) * deals, prize)

    def _envied_outcomes(self, key: str, seat: int) -> list[int]:
        return [outcome for outcome, line in enumerate(self._envied[seat]) if line and line.key == key]

    @cached_property
    def _by_outcome(self) -> tuple[Numbers, Numbers, Numbers]:
        """`[betting seat, outcome]`: the envy prize that each other seat gets, whether the meter is won, either."""
        prizes = np.array(
            [[self.meter.envy.get(line.key, 0) if line else 0 for line in each] for each in self._envied.values()]
        )
        wins = np.array(list(self._shares.values())) > 0
        return prizes, wins, wins | (prizes > 0)

    def apply(self, outcomes: Numbers, opening: int) -> tuple[dict[Adjustment, PayoutAdjustments], MeterReadings]:
        """The envy and the meter for `outcomes[seat, deal]`, in order of dealing and from a meter at `opening`."""
        prizes, wins, matters = self._by_outcome
        hands = np.flatnonzero(
            np.any([each.take(outcomes[seat]) for each, seat in zip(matters, self.seats, strict=True)], axis=0)
        )
        held = (np.arange(len(self.seats)), outcomes[:, hands][self.seats].T)
        envy, from_fund = np.zeros((2, len(hands), len(outcomes), len(self._spots)), np.int64)
        envy[:, self.seats, self._spots.index(ENVY)] = prizes[held].sum(axis=1, keepdims=True) - prizes[held]
        jackpots, left, won_at = [-1], [opening], {}
        for index, bettor in np.argwhere(wins[held]).tolist():
            hand, seat = int(hands[index]), self.seats[bettor]
            share = self._shares[seat][outcomes[seat, hand]]
            won_at[hand, seat] = reading = left[-1] + self.step * (hand - jackpots[-1])
            taken = meter_prize(share, reading) - meter_prize(share, self.meter.seed)
            from_fund[index, seat, self._spots.index(self.bet.spot)] = taken
            jackpots.append(hand)
            left.append(reading - taken)
        adjustments = {Adjustment.ENVY: envy, Adjustment.FROM_FUND: from_fund}
        readings = MeterReadings(self.step, jackpots, left, won_at)
        return {kind: PayoutAdjustments(hands, each) for kind, each in adjustments.items()}, readings
