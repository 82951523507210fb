"""The results of statistical tests, their p-values, and the correction for making many tests."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import gammaincc, ndtr

from housesim.auditing.arrays import Reals

FINDING_P_VALUE = 0.001
NOTE_P_VALUE = 0.05

_MIN_CHANCE_SHOWN = 1e-12


@dataclass(frozen=True)
class TestResult:
    """One statistical test's name, who or what was tested, its p-value and the evidence in words."""

    name: str
    group: str
    """Table, dealer, player, seat (for a player with no name), or empty for the whole log."""
    member: str | None
    p_value: float
    """The chance of so extreme a result in honest play, before correcting for the number of tests."""
    evidence: str
    table: str | None = None
    seat: int | None = None
    """With `table`, where a player with no name sat."""


class CorrectedTests:
    """All of an audit's test results, with Bonferroni's correction, which holds even if they are dependent."""

    def __init__(self, results: Sequence[TestResult]) -> None:
        self.results = results

    def corrected(self, chance: float) -> float:
        """A p-value multiplied by the number of tests, up to a maximum of 1."""
        return min(chance * len(self.results), 1)


def upper_tail(score: Reals, skewness: Reals) -> Reals:
    """The chance of a z-score at least this high. A gamma tail is used where skew makes the normal one too small."""
    shape = 4 / np.maximum(skewness, 0.001) ** 2
    skewed = gammaincc(shape, np.maximum(shape + score * np.sqrt(shape), 0))
    return np.asarray(np.maximum(ndtr(-score), np.where(skewness > 0.001, skewed, 0)), np.float64)


def is_fair_sample(rows: Any, left_out: Any) -> Any:
    """Whether so few rows are left out that they could move a sum by only about half a standard deviation."""
    return left_out <= np.sqrt(rows) / 2


def chance_in_words(chance: float) -> str:
    """A probability as "1 in N", to two significant figures."""
    if chance < _MIN_CHANCE_SHOWN:
        return f"under 1 in {1 / _MIN_CHANCE_SHOWN:,.0f}"
    return f"1 in {float(f'{1 / chance:.2g}'):,.0f}" if chance < 0.5 else "1 in 2 or more"
