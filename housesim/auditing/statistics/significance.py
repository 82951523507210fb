"""A statistical test, and the verdict on it once all the others are counted."""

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
    name: str
    group: str
    """Table, dealer, player, seat (for a player with no name), or empty for the whole log."""
    member: str | None
    p_value: float
    """Of so extreme a result in honest play, before the number of tests is allowed for."""
    evidence: str


class CorrectedTests:
    """Bonferroni's correction, which holds however the tests depend on one another."""

    def __init__(self, results: Sequence[TestResult]) -> None:
        self.results = results

    def corrected(self, chance: float) -> float:
        return min(chance * len(self.results), 1)


def upper_tail(score: Reals, skewness: Reals) -> Reals:
    """The chance of a standard score so high. A gamma curve is used where skew makes the normal one too hopeful."""
    shape = 4 / np.maximum(skewness, 0.001) ** 2
    skewed = gammaincc(shape, np.maximum(shape + score * np.sqrt(shape), 0))
    return np.asarray(np.maximum(ndtr(-score), np.where(skewness > 0.001, skewed, 0)), np.float64)


def is_fair_sample(rows: Any, left_out: Any) -> Any:
    """So few rows are left out that, whichever they were, they could move a sum by about half a deviation at most."""
    return left_out <= np.sqrt(rows) / 2


def chance_in_words(chance: float) -> str:
    if chance < _MIN_CHANCE_SHOWN:
        return f"under 1 in {1 / _MIN_CHANCE_SHOWN:,.0f}"
    return f"1 in {float(f'{1 / chance:.2g}'):,.0f}" if chance < 0.5 else "1 in 2 or more"
