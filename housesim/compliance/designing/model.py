"""A wager's figures as a function of one paytable's odds, learnt from the table's own settlement."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from housesim.banked.distribution import totals_by
from housesim.banked.wagers import net_of
from housesim.compliance.designing.lattice import Rows
from housesim.compliance.ranges import Range
from housesim.compliance.subject import Lines, Subject

_SLACK = 1e-9


class LinearModel:
    """Exact while the odds change neither how a hand is played nor which payouts reach a cap.

    The edge is a constant less a multiple of the sum of each line's odds times its whole-number weight.
    """

    def __init__(self, trial: Subject, paytable: str) -> None:
        self._trial, self._paytable, self._wager = trial, paytable, trial.wager_of(paytable)
        current = trial.paytables[paytable]
        chances = [count / trial.table.deals for count in trial.table.combinations(0)]
        nothing = dict.fromkeys(current, Fraction())
        base = self._nets(nothing)
        gains = {
            line: [net - unpaid for net, unpaid in zip(self._nets(nothing | {line: Fraction(1)}), base, strict=True)]
            for line in current
        }
        slopes = {line: _mean(each, chances) for line, each in gains.items()}
        self.lines = sorted((line for line in current if slopes[line] > 0), key=lambda line: -slopes[line])
        denominator = math.lcm(*(slope.denominator for slope in slopes.values()))
        self._step = Fraction(math.gcd(*(int(slope * denominator) for slope in slopes.values())) or 1, denominator)
        self.weights = np.array([int(slopes[line] / self._step) for line in self.lines], np.int64)
        # Fitted at the current odds, so that under a cap it is right where the closest tables are.
        whole = {line: Fraction(round(odds)) for line, odds in current.items()}
        edge = trial.paying(paytable, whole).math_of(self._wager).house_edge
        self._constant = edge + sum(slopes[line] * whole[line] for line in whole)
        alike = totals_by(zip(base, *(gains[line] for line in self.lines), strict=True), chances)
        self._terms, self._chances = np.array(list(alike), float).T, np.array(list(alike.values()), float)

    def edge(self, odds: Rows) -> Fraction:
        return self._constant - int(odds @ self.weights) * self._step

    def sums_for(self, edge: Range, possible: range) -> range:
        """Those of the `possible` sums that give such an edge. If there are none, it lies where they would."""
        start = possible.start if edge.high is None else math.ceil((self._constant - edge.high) / self._step)
        stop = possible.stop if edge.low is None else math.floor((self._constant - edge.low) / self._step) + 1
        return range(*(max(possible.start, min(end, possible.stop)) for end in (start, stop)))

    def fits(self, rows: Rows, hit_frequency: Range, deviation: Range) -> NDArray[np.bool_]:
        """In floats, and lenient by their error: the exact figures have the last word."""
        if hit_frequency == deviation == Range():
            return np.ones(len(rows), np.bool_)
        nets = self._terms[0] + rows @ self._terms[1:]
        variances = (nets**2 @ self._chances - (nets @ self._chances) ** 2).clip(0)
        return _inside((nets > _SLACK) @ self._chances, hit_frequency) & _inside(np.sqrt(variances), deviation)

    def _nets(self, lines: Lines) -> list[Fraction]:
        table = self._trial.paying(self._paytable, lines).table
        bet = self._wager.first_bet(table.seat_bets[0])
        return [Fraction(net_of(self._wager.own_payouts(settled)), bet) for settled in table.settlements[0]]


def _mean(values: Sequence[Fraction], chances: Sequence[Fraction]) -> Fraction:
    return sum((value * chance for value, chance in zip(values, chances, strict=True)), Fraction())


def _inside(values: NDArray[np.float64], bounds: Range) -> NDArray[np.bool_]:
    low = -math.inf if bounds.low is None else float(bounds.low)
    high = math.inf if bounds.high is None else float(bounds.high)
    return (values >= low - _SLACK) & (values <= high + _SLACK)
