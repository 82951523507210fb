"""What one deal can win or lose the house at a whole table."""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from housesim.banked.adjustments import Adjustment
from housesim.banked.exact import TableMath
from housesim.banked.random_walk import Walk
from housesim.engine.chunks import CHUNK_HANDS

# Numba is slow to import, and one seat's risk needs no simulation.
if TYPE_CHECKING:
    from housesim.banked.dealer import DealtHands

SAMPLED_DEALS = 10 * CHUNK_HANDS


def is_walk_exact(math: TableMath) -> bool:
    """Whether the distribution of one deal's result is counted, and not dealt."""
    return len(math.seats) == 1 and math.seats[0].is_joint_exact


def walk_of(math: TableMath) -> Walk:
    """Exact for one seat. Several seats share a dealer and a deck, so their total is dealt, from the config's seed."""
    table = math.table
    if is_walk_exact(math):
        chances = math.seats[0].cost_spread.chances
        return Walk(-np.array(list(chances), np.int64), np.array(list(chances.values()), np.float64))
    from housesim.banked.dealer import SimulatedTable

    simulated = SimulatedTable(table)
    nets = [np.array(seat.costs, np.int64) for seat in math.seats]
    times: Counter[int] = Counter()
    for chunk in range(SAMPLED_DEALS // CHUNK_HANDS):
        dealer = simulated.open_chunk(table.settings.simulation.seed, chunk)
        costs = np.concatenate([_costs(dealt, nets) for dealt in dealer.deal_in_blocks(CHUNK_HANDS)])
        wins, counts = np.unique(-costs, return_counts=True)
        times.update(dict(zip(wins.tolist(), counts.tolist(), strict=True)))
    sample = Walk(np.array(list(times), np.int64), np.array(list(times.values()), np.float64))
    return sample.with_mean(float(math.house_win + math.shared_cap_gain())) if len(times) > 1 else sample


def _costs(dealt: "DealtHands", nets: list[NDArray[np.int64]]) -> NDArray[np.int64]:
    """What the house loses on each deal. `nets` are by seat and outcome."""
    costs = np.sum([each[outcomes] for each, outcomes in zip(nets, dealt.outcomes, strict=True)], axis=0)
    if withheld := dealt.adjustments.get(Adjustment.WITHHELD):
        costs[withheld.hands] += withheld.winnings.sum(axis=(1, 2))
    return np.asarray(costs, np.int64)
