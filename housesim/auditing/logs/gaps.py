"""Finds the hand numbers and days that a table log skips, and the dates that look mistyped."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import numpy as np
import polars as pl

from housesim.auditing.arrays import (
    Flags,
    Numbers,
    at_rows,
    changes,
    counts_of,
    distinct,
    rows_where,
    run_numbers,
    sorting_order,
)
from housesim.auditing.findings import FindingKind, compared, first_few, not_compared, out_of_scope
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.periods import days_of, outlier_in_words, periods_and_outliers, runs_of_days, span_in_words
from housesim.core.words import counted
from housesim.records.sheets.coded import blocks, take
from housesim.records.sheets.times import DAY, NO_TIME, day_of
from housesim.records.table_logs.cards_and_ids import NO_NUMBER, joined_ids
from housesim.records.table_logs.log import TableLog

STARTS_AGAIN = "Hand numbers start again in this log, so hands were told apart by their times too."

_HOUR = 3600
_SHORTEST_LEAP = 1_000
_FEW_STEPS, _SMALL_STEP = 4, 10


def find_gaps(state: LogAuditState, restarts: bool, other_games: Sequence[TableLog]) -> None:
    """Report the hands missing from the log's numbering, or note why they could not be looked for.

    `restarts` says that the hand numbers are already known to start again. `other_games` may share the numbering.
    """
    columns = state.rows
    deals = rows_where(~state.flags(lambda payment: payment.is_correction) & (columns.digits != 0))
    deals = deals[changes(at_rows(state.deal, deals))]
    if not restarts and _wraps(state, deals):
        state.notes.append(STARTS_AGAIN)
        restarts = True
    deals, is_step = _in_sequence(state, deals, restarts)
    numbers = _numbers(state, deals)
    if not restarts and len(between := _numbers_of_other_games(state, deals, other_games)):
        # Each of those hands stands at the row of this game's next one.
        deals, numbers = deals[np.argsort(numbers, kind="stable")], np.sort(numbers)
        merged = np.sort(np.concatenate([numbers, between]))
        deals, numbers, is_step = deals[np.searchsorted(numbers, merged)], merged, np.arange(len(merged)) > 0
    steps = _steps(numbers, is_step)
    total = int(np.count_nonzero(steps > 0))
    if not total:
        if len(columns) > 1 and state.deal[-1]:
            state.notes.append("The hands are not numbered in sequence, so missing hands were not looked for.")
        state.coverage.append(out_of_scope("missing_hands", "Missing hands: the log has no run of hand numbers."))
        return
    if np.count_nonzero(steps == 1) * 2 < total and (total >= _FEW_STEPS or steps.max() > _SMALL_STEP):
        state.notes.append("Most hand numbers do not follow one another, so missing hands were not looked for.")
        message = "Missing hands: most of the log's numbers do not follow one another."
        state.coverage.append(out_of_scope("missing_hands", message, is_in_verdict=True))
        return
    ends = "Hands lost from the end of a run of numbers, or from the start of the log, leave no gap."
    state.coverage.append(compared("missing_hands", f"Each hand's number, with the one before it. {ends}"))
    is_leap = steps > max(_SHORTEST_LEAP, len(deals))
    if leaps := int(np.count_nonzero(is_leap)):
        before, after = state.log.hand_ids(deals[np.argmax(is_leap) + np.array([-1, 0])])
        state.notes.append(
            f"The hand numbers leap {counted(leaps, 'time')} by more than the log holds, first from {before} to "
            f"{after}. That is taken for a new run of numbers, and not for missing hands."
        )
        message = f"The hands between {before} and {after}: so long a leap is taken for a new run of numbers."
        state.coverage.append(out_of_scope("leaps", message, is_in_verdict=True))
    places = np.flatnonzero((steps > 1) & ~is_leap)
    missing = steps[places] - 1
    is_unexplained = _rejected_between(state, deals[places - 1], deals[places]) < missing
    places, missing = places[is_unexplained], missing[is_unexplained]
    _report(state, deals[places - 1], numbers[places - 1] + 1, deals[places], missing)
    _find_late_starts(state, deals, is_step)


def _numbers(state: LogAuditState, rows: Numbers) -> Numbers:
    """The hand numbers of some rows, in a type that also holds their differences."""
    numbers = at_rows(state.rows.number, rows)
    if int(numbers.max(initial=0)) >= np.iinfo(np.int32).max:
        return numbers.astype(np.int64, copy=False)
    return numbers.view(np.int32) if numbers.dtype == np.uint32 else numbers.astype(np.int32)


def _steps(numbers: Numbers, is_step: Flags) -> Numbers:
    """How far each number is above the one before it, or zero where it is the first of its counter."""
    steps = np.zeros_like(numbers)
    np.subtract(numbers[1:], numbers[:-1], out=steps[1:])
    steps *= is_step
    return steps


def _numbers_of_other_games(state: LogAuditState, deals: Numbers, other_games: Sequence[TableLog]) -> Numbers:
    """The hand numbers of other games that lie among these deals', if all draw on one counter."""
    if not (other_games and len(deals)) or np.ptp(series := state.rows.series[deals]):
        return np.zeros(0, np.int64)
    own = state.rows.number[deals].astype(np.int64)
    prefix = state.log.series[int(series[0])]
    alike = (log.rows.number[(log.series == prefix).to_numpy()[log.rows.series]] for log in other_games)
    theirs = np.unique(np.concatenate([each.astype(np.int64) for each in alike]))
    theirs = theirs[(own.min() <= theirs) & (theirs <= own.max())]
    repeated = len(own) + len(theirs) - len(np.union1d(own, theirs))
    return np.setdiff1d(theirs, own) if repeated * 100 <= len(own) else own[:0]


def _wraps(state: LogAuditState, deals: Numbers) -> bool:
    """Whether a counter runs out and starts again, as from 999 to 1, without reaching a number that it has used."""
    columns = state.rows
    is_step = ~changes(at_rows(columns.table, deals), at_rows(columns.series, deals))
    leaps = np.flatnonzero(_steps(_numbers(state, deals), is_step) > _SMALL_STEP)
    edges = np.append(np.flatnonzero(~is_step), len(deals))
    runs = np.searchsorted(edges, leaps, "right")
    lowest, highest = deals[edges[runs - 1]], deals[edges[runs] - 1]
    times = columns.time
    is_later = (times[deals[leaps - 1]] > times[deals[leaps]]) & (times[lowest] >= times[highest])
    return bool((is_later & (columns.number[lowest] <= 1) & (times[deals[leaps]] != NO_TIME)).any())


def _find_late_starts(state: LogAuditState, deals: Numbers, is_step: Flags) -> None:
    """Report the hands missing after a restart, where the numbering starts higher than it does elsewhere."""
    columns = state.rows
    numbers = _numbers(state, deals)
    counters = np.flatnonzero(~is_step)
    # One run may count from 0, and another from 1.
    lowest = np.maximum(np.minimum.reduceat(numbers, counters), 1)
    again = np.flatnonzero(is_step[1:] & (numbers[1:] < numbers[:-1])) + 1
    missing = numbers[again] - lowest[np.searchsorted(counters, again, "right") - 1]
    rejected = state.log.rejected["number"].drop_nulls().to_numpy()
    is_late = (missing > 0) & ~np.isin(numbers[again] - 1, rejected)
    _report(state, deals[again[is_late]], (numbers[again] - missing)[is_late], deals[again[is_late]], missing[is_late])
    # Ids such as 20261002-003 make each day a series of its own. Two series may also be unrelated, so this is no gap.
    table, first = columns.table[deals[counters]], numbers[counters]
    last = np.maximum.reduceat(numbers, counters)
    usual = pl.DataFrame({"table": table, "first": first}).select(pl.col("first").min().over("table")).to_series()
    is_late = ~changes(table) & (first > np.maximum(usual.to_numpy(), 1)) & (first <= np.roll(last, 1))
    if is_late.any():
        ids = first_few(state.log.hand_ids(deals[counters[is_late]]).to_list())
        message = f"The hands before {ids}: the table's other runs of numbers start lower, so some may be missing."
        state.coverage.append(out_of_scope("late_starts", message, is_in_verdict=True))


def _in_sequence(state: LogAuditState, deals: Numbers, restarts: bool) -> tuple[Numbers, Flags]:
    """The deals in the order that numbered them, and whether each shares its counter with the one before.

    Each table may have its own counter, or all may draw on one.
    """
    columns = state.rows

    def ordered(*counter: Numbers) -> tuple[Numbers, Flags]:
        keys = (*counter, *([columns.time] if restarts else []), columns.number)
        order = sorting_order(*(at_rows(key, deals) for key in keys))
        rows = deals if order is None else take(deals, order)
        is_step = ~changes(*(at_rows(key, rows) for key in counter))
        if restarts:
            rows = _in_order_of_runs(rows, is_step, columns.number[rows].astype(np.int64), columns.time[rows])
        return rows, is_step

    def steps_of(rows: Numbers, is_step: Flags) -> Numbers:
        return np.asarray(_steps(_numbers(state, rows), is_step)[is_step])

    by_table = ordered(columns.table, columns.series)
    if len(state.log.tables.written) > 2 and ((steps := steps_of(*by_table)) > 1).any():
        combined = steps_of(*(pooled := ordered(columns.series)))
        if (combined == 0).sum() * 100 <= len(combined) and (combined > 1).sum() < (steps > 1).sum():
            return pooled
    return by_table


def _in_order_of_runs(rows: Numbers, is_step: Flags, numbers: Numbers, times: Numbers) -> Numbers:
    """`rows` are in order of time, which mixes two hours when the clocks go back. This sorts each run by number.

    A fall in the numbers starts a run, unless it is no greater than the hands of the hours around it, and is to a
    number that has not just been used.
    """
    is_start = ~is_step | (np.diff(numbers, prepend=0) <= 0)
    # The high bits keep each counter's times apart from the next one's, so that one search serves them all.
    clock = run_numbers(~is_step).astype(np.int64) * (1 << 42) + times
    falls = np.flatnonzero(is_start & is_step & (np.diff(clock, prepend=0) <= _HOUR))
    first, last = np.searchsorted(clock, clock[falls] - 2 * _HOUR), np.searchsorted(clock, clock[falls] + _HOUR)
    is_small = numbers[falls - 1] - numbers[falls] <= last - first
    counter_starts = np.flatnonzero(~is_step)
    for fall in falls[is_small].tolist():
        own = counter_starts[np.searchsorted(counter_starts, fall, "right") - 1]
        recent = numbers[max(fall - 2 * (numbers[fall - 1] - numbers[fall]) - 2, own) : fall]
        is_start[fall] = numbers[fall] in recent[clock[fall] - clock[fall - len(recent) : fall] <= 3 * _HOUR]
    order = sorting_order(run_numbers(is_start), numbers)
    return rows if order is None else rows[order]


def _rejected_between(state: LogAuditState, before: Numbers, after: Numbers) -> Numbers:
    """How many of the missing hands may be rows that could not be read, and so are reported already."""
    columns = state.rows
    # A place is the sheet's number in the high bits and the line in the low, so places sort in reading order.
    rejected = state.log.rejected.with_columns(place=pl.col("sheet").cast(pl.Int64) * (1 << 32) + pl.col("line"))
    has_number = pl.col("number").fill_null(NO_NUMBER) != NO_NUMBER
    numbers, places = np.unique(rejected.filter(has_number)["number"]), rejected.filter(~has_number)["place"].to_numpy()
    by_number = np.searchsorted(numbers, columns.number[after]) - np.searchsorted(
        numbers, columns.number[before], "right"
    )
    one, other = ((columns.sheet[rows].astype(np.int64) << 32) + columns.line[rows] for rows in (before, after))
    return np.asarray(by_number + np.abs(np.searchsorted(places, other) - np.searchsorted(places, one)))


def _report(state: LogAuditState, like: Numbers, start: Numbers, after: Numbers, missing: Numbers) -> None:
    """Report gaps at the rows `after` them. Each starts at `start`, with ids formatted like the row in `like`."""
    columns = state.rows
    series, digits = state.log.series.gather(columns.series[like]), columns.digits[like]
    first, last = (joined_ids(series, start + step, digits) for step in (0, missing - 1))
    gaps = pl.DataFrame({"first": first, "last": last, "missing": missing})
    several = pl.format("{} hands are missing before this row: {} to {}", "missing", "first", "last")
    one = pl.format("hand {} is missing before this row", "first")
    message = gaps.select(pl.when(pl.col("missing") > 1).then(several).otherwise(one)).to_series()
    state.report(FindingKind.GAP, "missing_hands", after, message, hand=first, seat=None, player=None, cards=None)


def check_dates(state: LogAuditState) -> None:
    """Set aside the rows whose date is far from the rest, and note the days and tables that have no hands.

    A row's date picks its rules and its shift of the count, so a row with a mistyped one cannot be checked.
    """
    times = state.rows.time
    is_dated = times != NO_TIME
    if not is_dated.any() or times.max() - times.min(where=is_dated, initial=times.max()) <= DAY:
        return
    numbers, day_of_row = distinct(
        np.concatenate([(times[block][is_dated[block]] // DAY).astype(np.int32) for block in blocks(len(times))])
    )
    days = [day_of(number) for number in numbers.tolist()]
    periods, outliers = periods_and_outliers(dict(zip(days, counts_of(day_of_row).tolist(), strict=True)))
    if outliers:
        is_outlier = np.array([day in outliers for day in days])[day_of_row]
        state.mark_unchecked(
            np.flatnonzero(is_dated)[is_outlier & state.is_pending[is_dated]], outlier_in_words(periods)
        )
        dates = first_few([str(day) for day in sorted(outliers)])
        state.coverage.append(
            not_compared("queried_rows", f"Queried in the log, as far from its other dates: {dates}.")
        )
    if absent := {day for period in periods for day in days_of(*period)} - set(days):
        spans = first_few([span_in_words(*run) for run in runs_of_days(absent)])
        state.coverage.append(
            out_of_scope("days_without_hands", f"Play on {spans}: the log has no hand then.", is_in_verdict=True)
        )
    if len(state.log.tables.written) > 2:
        slots = state.rows.table[is_dated].astype(np.min_scalar_type(len(state.log.tables.written) * len(days)))
        slots *= len(days)
        slots += day_of_row
        _note_idle_tables(state, days, slots)


def _note_idle_tables(state: LogAuditState, days: Sequence[date], slots: Numbers) -> None:
    """Note the days on which only other tables have hands. A slot is `table code * len(days) + day index`."""
    played = defaultdict(set)
    for slot in distinct(slots)[0].tolist():
        played[state.log.tables.written[slot // len(days)]].add(days[slot % len(days)])
    idle = [
        f"{table} on {first_few([span_in_words(*run) for run in runs_of_days(set(days) - own)])}"
        for table, own in played.items()
        if table and len(own) < len(days)
    ]
    if idle:
        message = f"Play at {first_few(idle)}: the log has hands then only at other tables."
        state.coverage.append(out_of_scope("idle_tables", message))
