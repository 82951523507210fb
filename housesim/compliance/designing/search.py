"""The arithmetic of a paytable search.

A house edge is linear in the odds, so a range of edges is a window for a weighted sum of the odds. `LinearModel` finds
the weights, and `OddsSearch` lists the odds whose sum lies in the window.
"""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from housesim.banked.distribution import totals_by
from housesim.banked.wagers import net_of
from housesim.compliance.ranges import Range
from housesim.compliance.table import Lines, TableUnderReview

Rows = NDArray[np.int64]
"""Paytables as `odds[table, line]`, with the hand that pays least first."""

_MAX_ROWS = 400_000
_FIRST_RADIUS, _GROWTH = 0.1, 1.4
_TOLERANCE = 1e-9
_FACTORS = np.geomspace(1e-3, 1e5, 20_000)


@dataclass(frozen=True)
class SearchResult:
    """The paytables that a search listed, closest first."""

    rows: Rows
    is_all: bool
    """Otherwise the tables were too many to list, and these are all those within some distance."""


@dataclass(frozen=True)
class OddsSearch:
    """Lists odds from each line's `choices` whose weighted sum lies in a window, closest to the `current` odds first.

    A later line never pays less than an earlier one, and `admits` says which tables are wanted besides.
    """

    weights: NDArray[np.int64]
    current: NDArray[np.float64]
    choices: Sequence[NDArray[np.int64]]
    """For each line, in rising order. None is empty."""
    admits: Callable[[Rows], NDArray[np.bool_]]

    @property
    def minimum(self) -> NDArray[np.int64]:
        return np.array([each[0] for each in self.choices], np.int64)

    @property
    def maximum(self) -> NDArray[np.int64]:
        return np.array([each[-1] for each in self.choices], np.int64)

    @property
    def sums(self) -> range:
        """The range that holds the weighted sum of every possible table."""
        return range(int(np.maximum.accumulate(self.minimum) @ self.weights), int(self.maximum @ self.weights) + 1)

    def closest(self, window: range, count: int) -> SearchResult:
        """Every table in the window or, if they are too many, at least the closest `count` that can be reached."""
        if (rows := self._within(window, math.inf)) is not None:
            return SearchResult(rows, is_all=True)
        found, radius = np.zeros((0, len(self.weights)), np.int64), _FIRST_RADIUS
        while len(found) < count and (rows := self._within(window, radius)) is not None:
            found, radius = rows, radius * _GROWTH
        return SearchResult(found, is_all=False)

    def nearest(self, sums: range) -> SearchResult:
        """The tables whose sum comes first in `sums`, which may run downwards."""
        size = 1
        while True:
            part, sums = sums[:size], sums[size:]
            found = self.closest(part[:: part.step], 1)
            if len(found.rows):
                places = found.rows @ self.weights * part.step
                return SearchResult(found.rows[places == places.min()], found.is_all)
            if not (sums and found.is_all):
                return found
            size *= 4

    def scaled_into(self, window: range, count: int) -> SearchResult:
        """For a window too far to reach: tables near the current one once all its odds are scaled alike to meet it."""
        goal = min(max(self.current @ self.weights, window.start), window.stop - 1)
        tables = np.outer(_FACTORS, np.maximum(self.current, 1)).clip(self.minimum, self.maximum)
        center = np.maximum.accumulate(tables[abs(tables @ self.weights - goal).argmin()].round())
        rows = replace(self, current=center).closest(window, count).rows
        distances = (abs(rows - self.current) / np.maximum(self.current, 1)).sum(axis=1)
        return SearchResult(rows[distances.argsort(kind="stable")], is_all=False)

    def _within(self, window: range, radius: float) -> Rows | None:
        """The tables in the window within `radius` of the current one, or None if they are too many.

        They are built a line at a time, keeping only the beginnings that can still end in the window.
        """
        weights, scales = self.weights, np.maximum(self.current, 1)
        low, high = window.start, window.stop - 1
        rows, sums, costs = np.zeros((1, 0), np.int64), np.zeros(1, np.int64), np.zeros(1)
        for line, (weight, current, scale) in enumerate(zip(weights, self.current, scales, strict=True)):
            rest = slice(line + 1, None)
            reach = np.minimum((radius - costs) * scale + _TOLERANCE, self.maximum[line] + current)
            first = np.maximum(np.ceil(current - reach).astype(np.int64), rows[:, -1] if line else 0)
            first = np.maximum(first, -((sums + self.maximum[rest] @ weights[rest] - low) // weight))
            last = np.minimum(np.floor(current + reach).astype(np.int64), (high - sums) // weights[line:].sum())
            last = np.minimum(last, (high - sums - weights[rest] @ self.minimum[rest]) // weight)
            first, last = self.choices[line].searchsorted(first), self.choices[line].searchsorted(last, "right") - 1
            sizes = (last - first + 1).clip(0)
            if sizes.sum() > _MAX_ROWS:
                return None
            parents = np.repeat(np.arange(len(rows)), sizes)
            odds = self.choices[line][np.arange(len(parents)) - (np.cumsum(sizes) - sizes - first)[parents]]
            sums, costs = sums[parents] + odds * weight, costs[parents] + abs(odds - current) / scale
            # The later lines must close the gap to the window, at best at the cheapest rate that any of them has.
            unchanged = sums + weights[rest] @ self.current[rest]
            gaps = np.maximum(low - unchanged, unchanged - high).clip(0)
            kept = costs + gaps / (weights[rest] * scales[rest]).max(initial=1) <= radius + _TOLERANCE
            rows, sums, costs = np.column_stack([rows[parents[kept]], odds[kept]]), sums[kept], costs[kept]
        wanted = self.admits(rows)
        rows, costs = rows[wanted], costs[wanted]
        lines_changed = (rows != self.current).sum(axis=1)
        return rows[np.lexsort((lines_changed, costs.round(9)))]


class LinearModel:
    """A wager's figures as a function of one paytable's odds, learned from the table's own settlement.

    The edge is a constant less a multiple of the sum of each line's odds times its whole-number weight. That is exact
    while the odds change neither how a hand is played nor which payouts reach a cap.
    """

    def __init__(self, scenario: TableUnderReview, paytable: str, fixed: Collection[str] = ()) -> None:
        self._scenario, self._paytable, self._wager = scenario, paytable, scenario.wager_of(paytable)
        current = scenario.paytables[paytable]
        chances = [count / scenario.house_table.deals for count in scenario.house_table.deals_by_outcome(0)]
        nothing = dict.fromkeys(current, Fraction())
        base = self._nets(nothing)
        gains = {
            line: [net - unpaid for net, unpaid in zip(self._nets(nothing | {line: Fraction(1)}), base, strict=True)]
            for line in current
        }
        slopes = {line: _mean(each, chances) for line, each in gains.items()}
        pushes = scenario.pushing_lines(paytable)
        varied = [line for line in current if slopes[line] > 0 and line not in (*pushes, *fixed)]
        orders = (sorted(varied, key=slopes.__getitem__, reverse=True), varied[::-1])
        # Commonest first; unless the table pays by the rank of the hand, where a weaker one may be rarer.
        self.lines = next((each for each in orders if _never_fall([current[line] for line in each])), orders[0])
        denominator = math.lcm(*(slope.denominator for slope in slopes.values()))
        self._step = Fraction(math.gcd(*(int(slope * denominator) for slope in slopes.values())) or 1, denominator)
        self.weights = np.array([int(slopes[line] / self._step) for line in self.lines], np.int64)
        # Fitted at the current odds, so that under a cap it is right where the closest tables are.
        whole = {line: odds if line in fixed else Fraction(round(odds)) for line, odds in current.items()}
        edge = scenario.with_paytable(paytable, whole).math_of(self._wager).house_edge
        self._constant = edge + sum(slopes[line] * whole[line] for line in self.lines)
        base = self._nets(whole | dict.fromkeys(self.lines, Fraction()))
        alike = totals_by(zip(base, *(gains[line] for line in self.lines), strict=True), chances)
        self._terms, self._chances = np.array(list(alike), float).T, np.array(list(alike.values()), float)

    def moved(self, rows: Rows, odds: Rows) -> NDArray[np.float64]:
        """For each of `rows`, the share of the bet that it pays otherwise than these odds do, over all the lines."""
        return np.asarray(abs(rows - odds) @ self.weights * float(self._step))

    def edge(self, odds: Rows) -> Fraction:
        """The house edge that one row of odds gives."""
        return self._constant - int(odds @ self.weights) * self._step

    def sums_for(self, edge: Range, possible: range) -> range:
        """The `possible` weighted sums that give an edge in the range. If there are none, it lies where they would."""
        start = possible.start if edge.high is None else math.ceil((self._constant - edge.high) / self._step)
        stop = possible.stop if edge.low is None else math.floor((self._constant - edge.low) / self._step) + 1
        return range(*(max(possible.start, min(end, possible.stop)) for end in (start, stop)))

    def fits(self, rows: Rows, hit_frequency: Range, deviation: Range) -> NDArray[np.bool_]:
        """Which tables have a hit frequency and a deviation in range. It is lenient by the error of floats."""
        if hit_frequency == deviation == Range():
            return np.ones(len(rows), np.bool_)
        nets = self._terms[0] + rows @ self._terms[1:]
        variances = (nets**2 @ self._chances - (nets @ self._chances) ** 2).clip(0)
        return _inside((nets > _TOLERANCE) @ self._chances, hit_frequency) & _inside(np.sqrt(variances), deviation)

    def _nets(self, lines: Lines) -> list[Fraction]:
        table = self._scenario.with_paytable(self._paytable, lines).house_table
        bet = self._wager.first_bet(table.seat_bets[0])
        return [Fraction(net_of(self._wager.own_payouts(settled)), bet) for settled in table.settlements[0]]


def _never_fall(odds: list[Fraction]) -> bool:
    return odds == sorted(odds)


def _mean(values: Sequence[Fraction], chances: Sequence[Fraction]) -> Fraction:
    return sum((value * chance for value, chance in zip(values, chances, strict=True)), Fraction())


def _inside(values: NDArray[np.float64], bounds: Range) -> NDArray[np.bool_]:
    low = -math.inf if bounds.low is None else float(bounds.low)
    high = math.inf if bounds.high is None else float(bounds.high)
    return (values >= low - _TOLERANCE) & (values <= high + _TOLERANCE)
