"""Money that a seat's own outcome does not tell: it turns on the other seats, or on earlier deals."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Change(StrEnum):
    WITHHELD = "withheld"
    ENVY = "envy"
    FROM_FUND = "from_fund"


@dataclass(frozen=True)
class Changes:
    """`winnings[place, seat, spot]` is added to what the outcome pays in the deal `hands[place]`."""

    hands: NDArray[np.intp]
    winnings: NDArray[np.int64]


@dataclass(frozen=True)
class Surroundings:
    """The same for one seat's hand. The defaults are those of a seat alone, at a meter that has just been won."""

    allowance: int | None = None
    """The seat's share of the cap."""
    meter: int | None = None
    envied: tuple[str, ...] = ()
    """The hands at other seats that earn it a prize."""


ALONE = Surroundings()


@dataclass(frozen=True)
class MeterReadings:
    """Over some deals. Each adds `step`, and one that is among `jackpots` then takes the meter back to its seed."""

    seed: int
    opening: int
    step: int
    jackpots: NDArray[np.intp]

    def at(self, hands: NDArray[np.intp]) -> NDArray[np.int64]:
        """What a jackpot in each of these deals would pay."""
        earlier = np.searchsorted(self.jackpots, hands)
        since = hands - np.concatenate([[-1], self.jackpots])[earlier]
        return np.asarray(np.where(earlier > 0, self.seed, self.opening) + self.step * since, np.int64)


def exact_sum(units: NDArray[np.int64]) -> NDArray[Any]:
    """Over the first axis, in Python integers if it could wrap."""
    fits = int(np.abs(units).max(initial=0)) * len(units) < 2**63
    return np.asarray(units.sum(axis=0, dtype=np.int64 if fits else object))
