"""An exact distribution of money."""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import TypeVar

Key = TypeVar("Key")


def totals_by(keys: Iterable[Key], counts: Iterable[Fraction | int]) -> dict[Key, Fraction]:
    """The sum of the counts of each key, in order of first appearance and leaving out those that never happen."""
    totals: defaultdict[Key, Fraction] = defaultdict(Fraction)
    for key, count in zip(keys, counts, strict=True):
        total = totals[key]
        if count:
            totals[key] = total + count
    return {key: total for key, total in totals.items() if total}


class Distribution:
    """The chance of each net result, in the smallest unit of money, best for the player first."""

    def __init__(self, nets: Iterable[int], combinations: Iterable[Fraction]) -> None:
        by_net = totals_by(nets, combinations)
        deals = sum(by_net.values())
        self.combinations = dict(sorted(by_net.items(), reverse=True))
        self.chances = {net: count / deals for net, count in self.combinations.items()}

    @cached_property
    def mean(self) -> Fraction:
        return sum((net * chance for net, chance in self.chances.items()), Fraction())

    @cached_property
    def variance(self) -> Fraction:
        return self._central_moment(2)

    @property
    def deviation(self) -> float:
        return math.sqrt(self.variance)

    def deviation_error(self, sampled: Iterable[tuple[int, Fraction]], sample: int) -> float:
        """The standard error of the deviation, where the combinations of some nets were measured on so many deals."""
        deals, mean = float(sum(self.combinations.values())), float(self.mean)
        squares = [((net - mean) ** 2, float(count) / deals) for net, count in sampled if count]
        first, second = (sum(square**power * chance for square, chance in squares) for power in (1, 2))
        return math.sqrt(max(second - first**2, 0) / sample) / (2 * self.deviation) if first else 0.0

    @property
    def skewness(self) -> float:
        return float(self._central_moment(3)) / self.deviation**3 if self.variance else 0.0

    @property
    def chance_of_winning(self) -> Fraction:
        """The chance of a net result above zero: the hit frequency."""
        return sum((chance for net, chance in self.chances.items() if net > 0), Fraction())

    def _central_moment(self, power: int) -> Fraction:
        return sum(((net - self.mean) ** power * chance for net, chance in self.chances.items()), Fraction())
