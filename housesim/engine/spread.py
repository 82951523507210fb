"""The mean and spread of a figure over independent events."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from typing import Any

FEWEST_EVENTS = 30
"""With fewer, a standard error is too rough to give."""

Exact = int | Fraction


@dataclass(frozen=True)
class Moments:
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
        return None if deviation is None or self.count < FEWEST_EVENTS else deviation / math.sqrt(self.count)


def ratio_error(top: Moments, bottom: Moments, products: Exact) -> float | None:
    """The standard error of `top.total / bottom.total`, to first order. `products` sums top times bottom."""
    if not bottom.total:
        return None
    ratio = Fraction(top.total, bottom.total)
    error = Moments(top.count, 0, top.squares - 2 * ratio * products + ratio**2 * bottom.squares).standard_error
    return None if error is None else error / float(bottom.mean)


@dataclass(frozen=True)
class Spread:
    times: Mapping[Any, int]
    """How many events had each value."""

    @classmethod
    def of_histogram(cls, counts: Iterable[int]) -> "Spread":
        return cls({value: times for value, times in enumerate(counts) if times})

    def mapped(self, function: Callable[[Any], Exact]) -> "Spread":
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
        """The least value that at least so many in a hundred events do not exceed."""
        values: list[Exact] = sorted(self.times)
        reached = zip(values, accumulate(self.times[value] for value in values), strict=True)
        return next(value for value, count in reached if 100 * count >= percent * self.moments.count)

    def share_above(self, bound: Exact) -> Fraction:
        return Fraction(sum(times for value, times in self.times.items() if value > bound), self.moments.count)


def gap_between(before: Spread, after: Spread) -> tuple[float, float | None]:
    """How far the mean moves, and its standard error. Two games soon part ways, so count as independent."""
    one, other = before.moments.standard_error, after.moments.standard_error
    return float(after.mean - before.mean), None if one is None or other is None else math.hypot(one, other)
