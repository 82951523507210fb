"""Money that a seat's own cards do not decide: it turns on the other seats, or on earlier deals."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Adjustment(StrEnum):
    """The reasons for which a seat is paid more or less than its own outcome says."""

    WITHHELD = "withheld"
    """Under a cap on payouts."""
    ENVY = "envy"
    FROM_FUND = "from_fund"
    """What a jackpot pays beyond the meter's seed."""


@dataclass(frozen=True)
class PayoutAdjustments:
    """`winnings[place, seat, spot]` is added to what the outcome pays in the deal `hands[place]`."""

    hands: NDArray[np.intp]
    winnings: NDArray[np.int64]


def exact_sum(units: NDArray[np.int64]) -> NDArray[Any]:
    """The sum over the first axis, in Python integers if it could overflow."""
    fits = int(np.abs(units).max(initial=0)) * len(units) < 2**63
    return np.asarray(units.sum(axis=0, dtype=np.int64 if fits else object))
