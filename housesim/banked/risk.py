"""What one deal can win or lose the house at a whole table."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from housesim.banked.exact import TableMath
from housesim.banked.random_walk import RandomWalk
from housesim.banked.wagers import Adjustment
from housesim.engine.chunks import CHUNK_HANDS

# Numba is slow to import, and one seat's risk needs no simulation.
if TYPE_CHECKING:
    from housesim.banked.dealer import DealtHands

_TAIL = 0.025
SAMPLED_DEALS = 10 * CHUNK_HANDS


def is_walk_exact(math: TableMath) -> bool:
    """Whether the distribution of one deal's result is counted, and not dealt."""
    is_whole = all(cost.denominator == 1 for cost in math.seats[0].costs)
    return len(math.seats) == 1 and math.seats[0].is_joint_exact and is_whole


def walk_of(math: TableMath) -> RandomWalk:
    """The random walk of the house's win. It is exact for one seat; for several it is dealt, from the config's seed."""
    table = math.table
    if is_walk_exact(math):
        chances = math.seats[0].cost_spread.chances
        return RandomWalk(-np.array(list(chances), np.int64), np.array(list(chances.values()), np.float64))
    from housesim.banked.dealer import SimulatedTable

    simulated = SimulatedTable(table)
    nets = [np.array(list(map(round, seat.costs)), np.int64) for seat in math.seats]
    times: Counter[int] = Counter()
    for chunk in range(SAMPLED_DEALS // CHUNK_HANDS):
        dealer = simulated.open_chunk(table.settings.simulation.seed, chunk)
        costs = np.concatenate([_costs(dealt, nets) for dealt in dealer.deal_in_blocks(CHUNK_HANDS)])
        wins, counts = np.unique(-costs, return_counts=True)
        times.update(dict(zip(wins.tolist(), counts.tolist(), strict=True)))
    sample = RandomWalk(np.array(list(times), np.int64), np.array(list(times.values()), np.float64))
    return sample.with_mean(float(math.house_win + math.shared_cap_gain())) if len(times) > 1 else sample


def _costs(dealt: "DealtHands", nets: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    """What the house loses on each deal. `nets` are by seat and outcome."""
    costs = np.sum([each[outcomes] for each, outcomes in zip(nets, dealt.outcomes, strict=True)], axis=0)
    if withheld := dealt.adjustments.get(Adjustment.WITHHELD):
        costs[withheld.hands] += withheld.winnings.sum(axis=(1, 2))
    return np.asarray(costs, np.int64)


@dataclass(frozen=True)
class Pace:
    """How many hands a table deals, and how long it is open."""

    hands_per_hour: int
    hours_per_shift: int
    hours_per_day: int
    days_per_month: int

    @property
    def hands(self) -> dict[str, int]:
        """The hands dealt in a shift, a day and a month."""
        day = self.hands_per_hour * self.hours_per_day
        return {"shift": self.hands_per_hour * self.hours_per_shift, "day": day, "month": day * self.days_per_month}


class PeriodRisk(NamedTuple):
    """The house's win over a shift, a day or a month: one in a thousand is under `worst`, and 95% are in the range."""

    hands: int
    expected: Fraction
    worst: int
    low: int
    high: int
    chance_of_loss: float


class Risk:
    """How far the house's win can stray, and the bankroll that has a chance of `ruin` of ever running out."""

    def __init__(self, math: TableMath, pace: Pace, ruin: Fraction) -> None:
        self.math, self.pace, self.ruin, self.is_exact = math, pace, ruin, is_walk_exact(math)
        walk, self.house_win = walk_of(math), math.house_win + math.shared_cap_gain()
        self.periods: dict[str, PeriodRisk] = {}
        for period, hands in pace.hands.items():
            totals = walk.after(hands)
            worst, low, high = map(totals.quantile, (0.001, _TAIL, 1 - _TAIL))
            self.periods[period] = PeriodRisk(hands, self.house_win * hands, worst, low, high, totals.chance_below(0))
        # The walk's own mean is a float, which may miss an edge of exactly zero.
        self.bankroll = walk.bankroll(float(ruin)) if self.house_win else None
        self.hands_to_show_edge = walk.hands_to_show_an_edge(_TAIL) if self.house_win else None
