"""Grouping for arrays of millions of rows, in little memory."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.records.sheets.coded import narrowed

Numbers = NDArray[Any]
Flags = NDArray[np.bool_]
Reals = NDArray[np.float64]

_LARGEST_DENSE_KEY = 1 << 22


def distinct(keys: Numbers) -> tuple[Numbers, Numbers]:
    """The sorted distinct keys, and each row's index among them. No key may be negative."""
    if len(keys) and keys.max() < _LARGEST_DENSE_KEY:
        is_met = np.zeros(int(keys.max()) + 1, np.bool_)
        is_met[keys] = True
        return np.flatnonzero(is_met), narrowed(np.maximum(is_met.cumsum() - 1, 0))[keys]
    met = np.unique(keys)
    return met, narrowed(np.searchsorted(met, keys))


def exact_sums(groups: Numbers, size: int, amounts: Numbers, codes: Numbers) -> list[int]:
    """For each of `size` groups, the sum of `amounts[code]` over its rows."""
    kind = np.int64 if int(np.abs(amounts).max(initial=0)) * max(len(codes), 1) < 1 << 63 else object
    sums = np.zeros(size, kind)
    if amounts.any():
        np.add.at(sums, groups, amounts.astype(kind)[codes])
    return list(sums.tolist())


def changes(*columns: Numbers) -> Flags:
    """Whether each row differs from the one before it in any of the columns. True for the first row."""
    differs = np.ones(len(columns[0]), np.bool_)
    differs[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return differs


def run_numbers(starts: Flags) -> Numbers:
    """The number, from 0, of the run that each row is in, given flags for the rows that start a run."""
    return np.asarray(starts.cumsum(dtype=np.int32) - 1)


def sorting_order(*columns: Numbers) -> Numbers | None:
    """The stable order by the first column, then the second, and so on. None if the rows are in it already."""
    is_ordered = np.ones(max(len(columns[0]) - 1, 0), np.bool_)
    for column in reversed(columns):
        is_ordered = (column[1:] > column[:-1]) | (is_ordered & (column[1:] == column[:-1]))
    if is_ordered.all():
        return None
    return np.lexsort([column for column in reversed(columns) if column.min() < column.max()]).astype(np.uint32)


def rows_by_key(keys: Numbers) -> Iterator[tuple[int, Numbers]]:
    """Each distinct key in ascending order, with the indexes of the rows that have it."""
    order = sorting_order(keys)
    order = np.arange(len(keys), dtype=np.uint32) if order is None else order
    for rows in np.split(order, np.flatnonzero(changes(keys[order]))[1:]) if len(keys) else ():
        yield int(keys[rows[0]]), rows
