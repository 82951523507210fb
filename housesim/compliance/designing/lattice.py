"""Whole-number odds whose weighted sum lies in a window, nearest to the current odds first."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
"""`[table, line]`, with the commonest hand first."""

_MOST_ROWS = 400_000
_FIRST_RADIUS, _GROWTH = 0.1, 1.4
_SLACK = 1e-9
_FACTORS = np.geomspace(1e-3, 1e5, 20_000)


@dataclass(frozen=True)
class Found:
    rows: Rows
    is_all: bool
    """Otherwise the tables were too many to list, and these are all those within some distance."""


@dataclass(frozen=True)
class Lattice:
    """A rarer hand never pays less than a commoner, and `admits` says which tables are wanted besides."""

    weights: NDArray[np.int64]
    current: NDArray[np.float64]
    least: NDArray[np.int64]
    most: int
    admits: Callable[[Rows], NDArray[np.bool_]]

    @property
    def sums(self) -> range:
        """No table's sum is outside this."""
        return range(int(np.maximum.accumulate(self.least) @ self.weights), self.most * int(self.weights.sum()) + 1)

    def closest(self, window: range, count: int) -> Found:
        """Every table in the window or, if they are too many, at least the closest `count` that can be reached."""
        if (rows := self._within(window, math.inf)) is not None:
            return Found(rows, is_all=True)
        found, radius = np.zeros((0, len(self.weights)), np.int64), _FIRST_RADIUS
        while len(found) < count and (rows := self._within(window, radius)) is not None:
            found, radius = rows, radius * _GROWTH
        return Found(found, is_all=False)

    def nearest(self, sums: range) -> Found:
        """The tables whose sum comes first in `sums`, which may run downwards."""
        size = 1
        while True:
            part, sums = sums[:size], sums[size:]
            found = self.closest(part[:: part.step], 1)
            if len(found.rows):
                places = found.rows @ self.weights * part.step
                return Found(found.rows[places == places.min()], found.is_all)
            if not (sums and found.is_all):
                return found
            size *= 4

    def scaled_into(self, window: range, count: int) -> Found:
        """For a window too far to reach: tables near the current one once all its odds are scaled alike to meet it."""
        goal = min(max(self.current @ self.weights, window.start), window.stop - 1)
        tables = np.outer(_FACTORS, np.maximum(self.current, 1)).clip(self.least, self.most)
        centre = np.maximum.accumulate(tables[abs(tables @ self.weights - goal).argmin()].round())
        rows = replace(self, current=centre).closest(window, count).rows
        distances = (abs(rows - self.current) / np.maximum(self.current, 1)).sum(axis=1)
        return Found(rows[distances.argsort(kind="stable")], is_all=False)

    def _within(self, window: range, radius: float) -> Rows | None:
        """Built a line at a time, keeping only the beginnings that can still end in the window. None if too many."""
        weights, scales = self.weights, np.maximum(self.current, 1)
        low, high = window.start, window.stop - 1
        rows, sums, costs = np.zeros((1, 0), np.int64), np.zeros(1, np.int64), np.zeros(1)
        for line, (weight, current, scale) in enumerate(zip(weights, self.current, scales, strict=True)):
            rest = slice(line + 1, None)
            reach = np.minimum((radius - costs) * scale + _SLACK, self.most + current)
            first = np.maximum(np.ceil(current - reach).astype(np.int64), rows[:, -1] if line else 0)
            first = np.maximum(first, -((sums + self.most * weights[rest].sum() - low) // weight)).clip(
                self.least[line]
            )
            last = np.minimum(np.floor(current + reach).astype(np.int64), (high - sums) // weights[line:].sum())
            last = np.minimum(last, (high - sums - weights[rest] @ self.least[rest]) // weight).clip(max=self.most)
            sizes = (last - first + 1).clip(0)
            if sizes.sum() > _MOST_ROWS:
                return None
            parents = np.repeat(np.arange(len(rows)), sizes)
            odds = np.arange(len(parents)) - (np.cumsum(sizes) - sizes - first)[parents]
            sums, costs = sums[parents] + odds * weight, costs[parents] + abs(odds - current) / scale
            # The later lines must close the gap to the window, at best at the cheapest rate that any of them has.
            unchanged = sums + weights[rest] @ self.current[rest]
            gaps = np.maximum(low - unchanged, unchanged - high).clip(0)
            kept = costs + gaps / (weights[rest] * scales[rest]).max(initial=1) <= radius + _SLACK
            rows, sums, costs = np.column_stack([rows[parents[kept]], odds[kept]]), sums[kept], costs[kept]
        wanted = self.admits(rows)
        rows, costs = rows[wanted], costs[wanted]
        lines_changed = (rows != self.current).sum(axis=1)
        return rows[np.lexsort((lines_changed, costs.round(9)))]
