"""Hand numbers that a log skips."""

import numpy as np
import polars as pl

from housesim.auditing.arrays import Flags, Numbers, changes, sorting_order
from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.docket import Docket
from housesim.core.words import counted
from housesim.records.table_logs.hand_ids import NO_NUMBER, joined_ids

_SHORTEST_LEAP = 1_000
_FEW_STEPS, _SMALL_STEP = 4, 10


def find_gaps(docket: Docket, restarts: bool) -> None:
    columns = docket.rows
    hands = np.flatnonzero(~docket.flags(lambda payment: payment.is_correction) & (columns.digits != 0))
    deals = hands[changes(docket.deal[hands])].astype(np.uint32)
    deals, is_step = _in_sequence(docket, deals, restarts)
    steps = np.diff(columns.number[deals].astype(np.int64), prepend=0) * is_step
    total = int((steps > 0).sum())
    if not total:
        if len(columns) > 1 and docket.deal[-1]:
            docket.notes.append("The hands are not numbered in sequence, so missing hands were not looked for.")
        return
    if (steps == 1).sum() * 2 < total and (total >= _FEW_STEPS or steps.max() > _SMALL_STEP):
        docket.notes.append("Most hand numbers do not follow one another, so missing hands were not looked for.")
        return
    is_leap = steps > max(_SHORTEST_LEAP, len(deals))
    if leaps := int(is_leap.sum()):
        before, after = docket.log.hand_ids(deals[np.argmax(is_leap) + np.array([-1, 0])])
        docket.notes.append(
            f"The hand numbers leap {counted(leaps, 'time')} by more than the log holds, first from {before} to "
            f"{after}. That is taken for a new run of numbers, and not for missing hands."
        )
    places = np.flatnonzero((steps > 1) & ~is_leap)
    missing = steps[places] - 1
    is_unexplained = _rejected_between(docket, deals[places - 1], deals[places]) < missing
    _report(docket, deals[places - 1][is_unexplained], deals[places][is_unexplained], missing[is_unexplained])


def _in_sequence(docket: Docket, deals: Numbers, restarts: bool) -> tuple[Numbers, Flags]:
    """The deals in the order that numbered them, and whether each shares its counter with the one before.

    Each table may have its own counter, or all may draw on one.
    """
    columns = docket.rows

    def ordered(*counter: Numbers) -> tuple[Numbers, Flags, Numbers]:
        keys = (*counter, *([columns.time] if restarts else []), columns.number)
        order = sorting_order(*(key[deals] for key in keys))
        rows = deals if order is None else deals[order]
        is_step = ~changes(*(key[rows] for key in counter))
        return rows, is_step, np.diff(columns.number[rows].astype(np.int64), prepend=0)[is_step]

    rows, is_step, steps = ordered(columns.table, columns.series)
    if len(docket.log.tables.written) > 2 and (steps > 1).any():
        pooled_rows, pooled_is_step, pooled = ordered(columns.series)
        if (pooled == 0).sum() * 100 <= len(pooled) and (pooled > 1).sum() < (steps > 1).sum():
            return pooled_rows, pooled_is_step
    return rows, is_step


def _rejected_between(docket: Docket, before: Numbers, after: Numbers) -> Numbers:
    """How many of the missing hands may be rows that could not be read, and so are reported already."""
    columns = docket.rows
    sheets = enumerate(docket.log.sheets)
    rejected = pl.concat(
        each.rejected.with_columns(place=pl.col("line").cast(pl.Int64) + (n << 32)) for n, each in sheets
    )
    has_number = pl.col("number").fill_null(NO_NUMBER) != NO_NUMBER
    numbers, places = np.unique(rejected.filter(has_number)["number"]), rejected.filter(~has_number)["place"].to_numpy()
    by_number = np.searchsorted(numbers, columns.number[after]) - np.searchsorted(
        numbers, columns.number[before], "right"
    )
    one, other = ((columns.sheet[rows].astype(np.int64) << 32) + columns.line[rows] for rows in (before, after))
    return np.asarray(by_number + np.abs(np.searchsorted(places, other) - np.searchsorted(places, one)))


def _report(docket: Docket, before: Numbers, after: Numbers, missing: Numbers) -> None:
    columns = docket.rows
    series, digits = docket.log.series.gather(columns.series[before]), columns.digits[before]
    first, last = (joined_ids(series, columns.number[before].astype(np.int64) + step, digits) for step in (1, missing))
    gaps = pl.DataFrame({"first": first, "last": last, "missing": missing})
    several = pl.format("{} hands are missing before this row: {} to {}", "missing", "first", "last")
    one = pl.format("hand {} is missing before this row", "first")
    message = gaps.select(pl.when(pl.col("missing") > 1).then(several).otherwise(one)).to_series()
    docket.report(FindingKind.GAP, after, message, hand=first, seat=None, player=None)
