"""The statistics of a run: standard errors, agreement with the exact math, and the margin of error."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from statistics import NormalDist
from typing import Any

Z_95 = NormalDist().inv_cdf(0.975)
Z_999 = NormalDist().inv_cdf(0.9995)

MIN_HANDS = 1_000

# Keeps the skewness of the mean under 0.1, where the normal curve is fair even at 99.9%.
_HANDS_PER_SQUARED_SKEWNESS = 100


class Agreement(StrEnum):
    """Whether a simulated mean is as close to the exact one as chance allows."""

    AGREES = "agrees"
    DISAGREES = "disagrees"
    TOO_FEW_HANDS = "too_few_hands"
    CUT_CARD = "cut_card"
    """The two are not compared, since a cut card moves the mean."""


def hands_needed(skewness: float) -> int:
    """The fewest hands whose mean may be treated as normal. A rare large prize needs many."""
    return max(MIN_HANDS, math.ceil(_HANDS_PER_SQUARED_SKEWNESS * skewness**2))


def judge(error: float, standard_error: float, hands: int, needed: int) -> Agreement:
    """Say whether a simulated mean's `error` is within its 99.9% band. An honest run disagrees once in a thousand."""
    if hands < needed:
        return Agreement.TOO_FEW_HANDS
    return Agreement.AGREES if abs(error) <= Z_999 * standard_error else Agreement.DISAGREES


def batch_standard_error(running_totals: Mapping[int, int]) -> float | None:
    """The standard error of a mean per hand, from the spread of batches; None with too few hands to tell.

    `running_totals` maps the hand count at the end of each batch to the total up to there.
    """
    hands = max(running_totals)
    if hands < MIN_HANDS:
        return None
    mean = Fraction(running_totals[hands], hands)
    spread = sum(
        (after - before - mean * (stop - start)) ** 2 / (stop - start)
        for (start, before), (stop, after) in pairwise([(0, 0), *sorted(running_totals.items())])
    )
    return math.sqrt(spread / (len(running_totals) - 1) / hands)


MIN_EVENTS = 30
"""With fewer, a standard error is too rough to give."""

Exact = int | Fraction


@dataclass(frozen=True)
class Moments:
    """The count, sum and sum of squares of a figure over independent events."""

    count: int
    total: Exact
    squares: Exact

    @property
    def mean(self) -> Fraction:
        return Fraction(self.total, self.count)

    @property
    def standard_deviation(self) -> float | None:
        return math.sqrt((self.squares - self.total * self.mean) / (self.count - 1)) if self.count > 1 else None

    @property
    def standard_error(self) -> float | None:
        deviation = self.standard_deviation
        return None if deviation is None or self.count < MIN_EVENTS else deviation / math.sqrt(self.count)


def ratio_error(top: Moments, bottom: Moments, products: Exact) -> float | None:
    """The standard error of `top.total / bottom.total`, to first order. `products` sums top times bottom."""
    if not bottom.total:
        return None
    ratio = Fraction(top.total, bottom.total)
    error = Moments(top.count, 0, top.squares - 2 * ratio * products + ratio**2 * bottom.squares).standard_error
    return None if error is None else error / float(bottom.mean)


@dataclass(frozen=True)
class Spread:
    """The distribution of a figure over independent events, such as the length of a tournament."""

    times: Mapping[Any, int]
    """How many events had each value."""

    @classmethod
    def of_histogram(cls, counts: Iterable[int]) -> "Spread":
        """The distribution in which each value 0, 1, 2 and so on has its entry of `counts`."""
        return cls({value: times for value, times in enumerate(counts) if times})

    def mapped(self, function: Callable[[Any], Exact]) -> "Spread":
        """The distribution of `function` of the figure."""
        times: Counter[Exact] = Counter()
        for value, count in self.times.items():
            times[function(value)] += count
        return Spread(times)

    @cached_property
    def moments(self) -> Moments:
        count, total, squares = (sum(times * value**power for value, times in self.times.items()) for power in range(3))
        return Moments(int(count), total, squares)

    @property
    def mean(self) -> Fraction:
        return self.moments.mean

    def percentile(self, percent: int) -> Exact:
        """The smallest value that at least `percent` in a hundred events do not exceed."""
        values: list[Exact] = sorted(self.times)
        reached = zip(values, accumulate(self.times[value] for value in values), strict=True)
        return next(value for value, count in reached if 100 * count >= percent * self.moments.count)


def gap_between(before: Moments, after: Moments) -> tuple[float, float | None]:
    """The change in a mean between two runs, and its standard error. The runs count as independent."""
    one, other = before.standard_error, after.standard_error
    return float(after.mean - before.mean), None if one is None or other is None else math.hypot(one, other)


# A measured error is itself uncertain by about 7%, in the trial and again in the run.
_ALLOWANCE = 1.5


@dataclass(frozen=True)
class MarginOfError:
    """How closely a run of `count` pins down its main `figure`, and so how long a run must be to do better."""

    figure: str
    count: int
    half_width: float
    """Half the width of the 95% interval: in points of a rate, or as a share of any other figure."""
    is_exact: bool = False
    minimum_count: int = 1

    @classmethod
    def relative(cls, figure: str, count: int, mean: float, standard_error: float | None) -> "MarginOfError":
        """The margin of error of a measured mean, as a share of that mean."""
        return cls(figure, count, Z_95 * (standard_error or 0) / abs(mean) if mean else 0, minimum_count=count)

    @classmethod
    def of_mean(cls, figure: str, moments: Moments) -> "MarginOfError":
        """The margin of error of a mean over independent events, as a share of that mean."""
        return cls.relative(figure, moments.count, float(moments.mean), moments.standard_error)

    def count_for(self, half_width: float) -> int:
        """The run length that would give `half_width`, rounded up to three significant digits."""
        needed = self.count * (self.half_width / half_width) ** 2 * (1 if self.is_exact else _ALLOWANCE)
        count = max(self.minimum_count, math.ceil(needed))
        unit: int = 10 ** max(0, len(str(count)) - 3)
        return -(-count // unit) * unit
