"""How closely a run pins down its main figure, and how long a run must be to do better."""

import math
from dataclasses import dataclass

from housesim.engine.spread import Moments
from housesim.engine.statistics import Z_95

# A measured error is itself uncertain by about 7%, in the trial and again in the run.
_ALLOWANCE = 1.5


@dataclass(frozen=True)
class Margin:
    subject: str
    count: int
    half_width: float
    """Of the 95% interval: in points of a rate, or as a share of any other figure."""
    is_exact: bool = False
    fewest: int = 1

    @classmethod
    def relative(cls, subject: str, count: int, mean: float, standard_error: float | None) -> "Margin":
        return cls(subject, count, Z_95 * (standard_error or 0) / abs(mean) if mean else 0, fewest=count)

    @classmethod
    def of_mean(cls, subject: str, moments: Moments) -> "Margin":
        return cls.relative(subject, moments.count, float(moments.mean), moments.standard_error)

    def count_for(self, half_width: float) -> int:
        """Rounded up to three figures."""
        needed = self.count * (self.half_width / half_width) ** 2 * (1 if self.is_exact else _ALLOWANCE)
        count = max(self.fewest, math.ceil(needed))
        unit: int = 10 ** max(0, len(str(count)) - 3)
        return -(-count // unit) * unit
