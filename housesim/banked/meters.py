"""A progressive's meters as hands are dealt: what each bet adds, what each jackpot takes, and the envy prizes.

A meter is an integer in a unit fine enough to hold each contribution whole. Its *reading* is that, rounded down to the
smallest unit of money, and a prize is a share of the reading.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import floor

import numpy as np

from housesim.banked.bets import ENVY, Pay
from housesim.banked.progressive import Progressive
from housesim.banked.rules import Meter
from housesim.banked.settlement import meter_prize
from housesim.banked.wagers import Adjustment, PayoutAdjustments
from housesim.cards.sets import Numbers
from housesim.core.streams import CHANCE_BITS, Chances, Purpose
from housesim.engine.chunks import Tally


@dataclass(frozen=True)
class MeterReadings:
    """The first meter over some deals, and what each winner's own meter read. Each deal first adds `step`."""

    step: int
    scale: int
    """How many of the meter's own units make the smallest unit of money."""
    jackpots: Sequence[int]
    """The deals in which the meter was won, after a first entry of -1."""
    left: Sequence[int]
    """What was on the meter after each of those."""
    won_at: Mapping[tuple[int, int], int]
    """By deal and seat, the reading that a winner was paid from. Winners in one deal are paid in seat order."""

    def at(self, hands: Numbers) -> Numbers:
        """The reading as each of these deals is played."""
        last = np.searchsorted(self.jackpots, hands) - 1
        # Whole units and their remainders are added apart, since the fine units might not fit in 64 bits.
        (left, spare), (step, more) = (
            np.array([divmod(x, self.scale) for x in self.left]).T,
            divmod(self.step, self.scale),
        )
        deals = hands - np.array(self.jackpots)[last]
        return np.asarray(left[last] + step * deals + (spare[last] + more * deals) // self.scale)


class _RunningMeter:
    """One meter and its reserve, from their start in a chunk of a run."""

    def __init__(self, meter: Meter, progressive: Progressive) -> None:
        self.scale, self._seed = progressive.scale, meter.seed
        bets = progressive.meter.bet * len(progressive.seats) * progressive.meter.tables * self.scale
        self.step, self._reserve_step = int(bets * meter.contribution), int(bets * meter.reserve)
        self.amount, self.reserve, self._deals = meter.seed * self.scale, 0, 0

    def advance_to(self, deals: int) -> None:
        """Take the contributions of the chunk's deals, up to this count of them."""
        self.amount += self.step * (deals - self._deals)
        self.reserve += self._reserve_step * (deals - self._deals)
        self._deals = deals

    def pay(self, share: Fraction) -> int:
        """Pay a share, and move as much of the reserve to the meter. Gives what is paid beyond the seed's share."""
        taken = meter_prize(share, self.amount // self.scale) - meter_prize(share, self._seed)
        moved = floor(share * self.reserve)
        self.amount += moved - taken * self.scale
        self.reserve -= moved
        return taken


class ChunkMeters:
    """The meters through one chunk of a run, each from its seed. A linked table's wins are drawn at their rates."""

    def __init__(self, progressive: Progressive, seed: int, chunk: int) -> None:
        self._progressive, self._dealt = progressive, 0
        self._meters = {meter.name: _RunningMeter(meter, progressive) for meter in progressive.meter.meters}
        self._linked_pays = list(progressive.linked_wins)
        self._linked_bounds = [int(each * 2**CHANCE_BITS) for each in accumulate(progressive.linked_wins.values())]
        self._chances = Chances(seed, chunk, Purpose.LINKED_TABLES)

    def apply(self, outcomes: Numbers) -> tuple[dict[Adjustment, PayoutAdjustments], MeterReadings, Tally]:
        """Play the next deals, `outcomes[seat, deal]`. Gives the prizes, the readings, and each meter's totals."""
        progressive, meters, size = self._progressive, self._meters, outcomes.shape[1]
        (prizes, wins, matters), seats, spots = progressive.by_outcome, progressive.seats, progressive.spots
        hands = np.flatnonzero(
            np.any([each.take(outcomes[seat]) for each, seat in zip(matters, seats, strict=True)], 0)
        )
        held = (np.arange(len(seats)), outcomes[:, hands][seats].T)
        envy, from_fund = np.zeros((2, len(hands), len(outcomes), len(spots)), np.int64)
        envy[:, seats, spots.index(ENVY)] = prizes[held].sum(axis=1, keepdims=True) - prizes[held]

        own = [(int(hands[index]), seats[bettor]) for index, bettor in np.argwhere(wins[held]).tolist()]
        won = [(hand, seat, progressive.meter_pay(seat, outcomes[seat, hand])) for hand, seat in own]
        first, before = next(iter(meters.values())), [each.amount + each.reserve for each in meters.values()]
        jackpots, left, won_at = [-1], [first.amount], {}
        paid, paid_elsewhere = dict.fromkeys(meters, 0), dict.fromkeys(meters, 0)
        for hand, seat, pay in sorted([*won, *self._linked_wins(size, len(outcomes))], key=lambda each: each[:2]):
            (meter := meters[pay.meter]).advance_to(self._dealt + hand + 1)
            reading, taken = meter.amount // meter.scale, meter.pay(pay.value)
            (paid if seat in seats else paid_elsewhere)[pay.meter] += taken
            if seat in seats:
                won_at[hand, seat] = reading
                from_fund[hands.searchsorted(hand), seat, spots.index(progressive.bet.spot)] = taken
            if meter is first:
                jackpots.append(hand)
                left.append(meter.amount)
        self._dealt += size
        for meter in meters.values():
            meter.advance_to(self._dealt)

        rises = [each.amount + each.reserve - start for each, start in zip(meters.values(), before, strict=True)]
        totals = {"meter_rise": rises, "meter_paid": paid.values(), "meter_paid_elsewhere": paid_elsewhere.values()}
        adjustments = {Adjustment.ENVY: envy, Adjustment.FROM_FUND: from_fund}
        return (
            {kind: PayoutAdjustments(hands, each) for kind, each in adjustments.items()},
            MeterReadings(first.step, first.scale, jackpots, left, won_at),
            {name: np.array(list(each), object) for name, each in totals.items()},
        )

    def _linked_wins(self, deals: int, seat: int) -> Iterator[tuple[int, int, Pay]]:
        """The wins at the other tables in the next deals, each as if at a `seat` after this table's last."""
        if self._linked_bounds:
            drawn = self._chances.draw(deals)
            for hand in np.flatnonzero(drawn < self._linked_bounds[-1]).tolist():
                yield hand, seat, self._linked_pays[int(np.searchsorted(self._linked_bounds, drawn[hand], "right"))]
