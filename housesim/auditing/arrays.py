"""Grouping for arrays of millions of rows, in little memory."""

from collections.abc import Callable, Iterator
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.records.sheets.coded import as_slice, blocks, take

Numbers = NDArray[Any]
Flags = NDArray[np.bool_]
Reals = NDArray[np.float64]

_LARGEST_DENSE_KEY = 1 << 22


def at_rows(values: Numbers, rows: Numbers) -> Numbers:
    """`values[rows]`, only to be read. Rows that follow one another give a view, which takes no time or memory."""
    chosen = values[run] if (run := as_slice(rows, len(values))) else take(values, rows)
    chosen.flags.writeable = False
    return chosen


def by_block(convert: Callable[[Numbers], Numbers], values: Numbers) -> Numbers:
    """`convert(values)`, a block at a time, so that its steps need no arrays as long as the log."""
    return np.concatenate([convert(values[block]) for block in blocks(len(values))])


def distinct(keys: Numbers) -> tuple[Numbers, Numbers]:
    """The sorted distinct keys, and each row's index among them. No key may be negative."""
    if len(keys) and (top := int(keys.max())) < _LARGEST_DENSE_KEY:
        is_met = np.zeros(top + 1, np.bool_)
        for block in blocks(len(keys)):
            is_met[keys[block].astype(np.intp, copy=False)] = True
        met = np.flatnonzero(is_met)
        places = np.zeros(top + 1, np.min_scalar_type(len(met) - 1))
        if len(met) == len(places):
            return met, keys.astype(places.dtype)
        places[met] = np.arange(len(met))
        return met, take(places, keys)
    met = np.unique(keys)
    places = np.empty(len(keys), np.min_scalar_type(len(met) - 1) if len(met) else np.intp)
    for block in blocks(len(keys)):
        places[block] = np.searchsorted(met, keys[block])
    return met, places


def rows_where(flags: Flags) -> Numbers:
    """The indexes of the flags that are set, in half the memory of `np.flatnonzero`."""
    rows, count = np.empty(np.count_nonzero(flags), np.uint32), 0
    if len(rows) == len(flags):
        return np.arange(len(rows), dtype=np.uint32)
    for block in blocks(len(flags)):
        found = np.flatnonzero(flags[block])
        rows[count : count + len(found)] = found + block.start
        count += len(found)
    return rows


def counts_of(codes: Numbers, size: int = 0) -> Numbers:
    """`np.bincount`, without widening all the codes at once."""
    counts = np.zeros(max(size, int(codes.max()) + 1 if len(codes) else 0), np.intp)
    for block in blocks(len(codes)):
        own = codes[block]
        if len(own) and own[0] == own[-1] and own.min() == own.max():
            counts[own[0]] += len(own)
        else:
            np.add.at(counts, own.astype(np.intp, copy=False), 1)
    return counts


def exact_sums(groups: Numbers, size: int, amounts: Numbers, codes: Numbers) -> list[int]:
    """For each of `size` groups, the sum of `amounts[code]` over its rows."""
    kind = np.int64 if int(np.abs(amounts).max(initial=0)) * max(len(codes), 1) < 1 << 63 else object
    sums = np.zeros(size, kind)
    if amounts.any():
        amounts = amounts.astype(kind)
        for block in blocks(len(codes)):
            np.add.at(sums, groups[block].astype(np.intp, copy=False), take(amounts, codes[block]))
    return list(sums.tolist())


def changes(*columns: Numbers) -> Flags:
    """Whether each row differs from the one before it in any of the columns. True for the first row."""
    differs = np.zeros(len(columns[0]), np.bool_)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return differs


def run_numbers(starts: Flags) -> Numbers:
    """The number, from 0, of the run that each row is in, given flags for the rows that start a run."""
    numbers = starts.astype(np.int32)
    numbers[:1] -= 1
    return np.cumsum(numbers, out=numbers)


def runs_in(block: slice, values: Numbers, starts: Numbers) -> tuple[Numbers, Numbers]:
    """The values of the runs that a block of `starts` begin, and where each run starts among those values."""
    own = starts[block]
    return values[own[0] : starts[block.stop] if block.stop < len(starts) else None], own - own[0]


def reduce_runs(
    combine: np.ufunc, values: Numbers, starts: Numbers, convert: Callable[[Numbers], Numbers] = np.asarray
) -> Numbers:
    """`combine.reduceat(convert(values), starts)`, converting a block at a time. `starts` must ascend."""
    reduced = np.empty(len(starts), convert(values[:1]).dtype)
    # Each block has the runs that start in one block of rows, so that long runs take no more memory than short ones.
    edges = np.searchsorted(starts, np.array([each.start for each in blocks(len(values))], starts.dtype))
    for block in starmap(slice, pairwise(np.unique([*edges, len(starts)]))):
        part, firsts = runs_in(block, values, starts)
        part = convert(part)
        # NumPy is slow over runs of one row, which is all that a table with one seat has.
        reduced[block] = part if len(part) == len(firsts) else combine.reduceat(part, firsts, dtype=part.dtype)
    return reduced


def sorting_order(*columns: Numbers) -> Numbers | None:
    """The stable order by the first column, then the second, and so on. None if the rows are in it already."""
    is_ordered = np.ones(max(len(columns[0]) - 1, 0), np.bool_)
    keys = [column for column in reversed(columns) if len(column) and column.min() < column.max()]
    for column in keys:
        is_ordered = (column[1:] > column[:-1]) | (is_ordered & (column[1:] == column[:-1]))
    if is_ordered.all():
        return None
    return np.lexsort(keys).astype(np.uint32)


def rows_by_key(keys: Numbers) -> Iterator[tuple[int, Numbers]]:
    """Each distinct key in ascending order, with the indexes of the rows that have it."""
    order = sorting_order(keys)
    starts = np.flatnonzero(changes(keys if order is None else take(keys, order)))
    order = np.arange(len(keys), dtype=np.uint32) if order is None else order
    for rows in np.split(order, starts[1:]) if len(keys) else ():
        yield int(keys[rows[0]]), rows
