"""Says whether a simulated mean is as close to the exact one as chance allows."""

import math
from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)
Z_999 = NormalDist().inv_cdf(0.9995)

FEWEST_HANDS = 1_000

# Keeps the skewness of the mean under 0.1, where the normal curve is fair even at 99.9%.
_HANDS_PER_SQUARED_SKEWNESS = 100


class Agreement(StrEnum):
    AGREES = "agrees"
    DISAGREES = "disagrees"
    TOO_FEW_HANDS = "too_few_hands"


def hands_needed(skewness: float) -> int:
    """The fewest hands whose mean may be treated as normal. A rare large prize needs many."""
    return max(FEWEST_HANDS, math.ceil(_HANDS_PER_SQUARED_SKEWNESS * skewness**2))


def judge(error: float, standard_error: float, hands: int, needed: int) -> Agreement:
    """An honest run disagrees once in a thousand."""
    if hands < needed:
        return Agreement.TOO_FEW_HANDS
    return Agreement.AGREES if abs(error) <= Z_999 * standard_error else Agreement.DISAGREES


def batch_standard_error(running_totals: Mapping[int, int]) -> float | None:
    """The standard error of a mean per hand, from the spread of batches; None with too few hands to tell.

    `running_totals` maps the hand count at the end of each batch to the total up to there.
    """
    hands = max(running_totals)
    if hands < FEWEST_HANDS:
        return None
    mean = Fraction(running_totals[hands], hands)
    spread = sum(
        (after - before - mean * (stop - start)) ** 2 / (stop - start)
        for (start, before), (stop, after) in pairwise([(0, 0), *sorted(running_totals.items())])
    )
    return math.sqrt(spread / (len(running_totals) - 1) / hands)
