"""The house's win as the log goes on."""

from dataclasses import dataclass

import numpy as np

from housesim.auditing.arrays import Reals
from housesim.auditing.logs.docket import Docket
from housesim.auditing.statistics.luck import Expectations
from housesim.records.sheets.times import NO_TIME

_POINTS = 300


@dataclass(frozen=True)
class Progression:
    """Running totals from zero, in order of time if every row has one, and otherwise table by table."""

    hands: Reals
    recorded: Reals
    expected: Reals
    deviation: Reals


def progression_of(docket: Docket, luck: Expectations) -> Progression:
    cases = luck.cases
    times = docket.rows.time[cases.rows]
    is_timed = len(times) > 0 and NO_TIME < times.min() < times.max()
    order = times if is_timed else np.arange(len(times))
    edges = np.unique(order[:: len(order) // _POINTS + 1])
    stretch = np.searchsorted(edges, order, "right")
    recorded = cases.values(lambda case: case.payment.staked - (case.payment.total or 0), np.float64)
    hands, wins, expected, variance, shared = (
        np.concatenate([[0], np.bincount(stretch, each).cumsum()])
        for each in (None, recorded, luck.expected, luck.variance, luck.shared_variance)
    )
    return Progression(hands, wins, expected, np.sqrt(np.maximum(variance + shared, 0)))
