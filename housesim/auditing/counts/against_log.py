"""The count's win against the win that the hand log records, shift by shift."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time
from itertools import groupby

import numpy as np

from housesim.auditing.arrays import distinct, exact_sums
from housesim.auditing.counts.checks import CountCheck
from housesim.auditing.counts.shifts import seconds_into_gaming_day, shift_key, shift_starts
from housesim.auditing.findings import Finding, FindingKind
from housesim.auditing.logs.docket import Docket, State
from housesim.config.changes import table_key
from housesim.core.words import counted
from housesim.records.count_sheet import CountRow
from housesim.records.sheets.times import DAY, NO_TIME, day_of

_Period = tuple[str, date, str]
"""A table's key, a gaming day, and a shift's key or, for the whole day, nothing."""


@dataclass(frozen=True)
class Comparison:
    rows: list[CountRow]
    shift: str
    counted_win: int
    logged_win: int
    hands: int
    agrees: bool


def compare_with_log(check: CountCheck, docket: Docket) -> list[Comparison]:
    """By shift if the settings say when each starts, and otherwise by gaming day."""
    starts = shift_starts(check.settings)
    is_by_shift = bool(starts) and {shift_key(row.shift) for row in check.rows} <= starts.keys()
    is_by_shift &= not any(sheet.has_dates_alone for sheet in docket.log.sheets)
    is_counted = docket.state != State.DUPLICATE
    if (docket.rows.time[is_counted & ~docket.flags(lambda payment: payment.is_correction)] == NO_TIME).any():
        check.leave_uncompared(check.rows, "not every hand of the log has a date and time")
        return []
    logged = dict(_logged(docket, check, starts if is_by_shift else {"": 0}))
    if not docket.rows.table.any() and len(tables := {table_key(row.table) for row in check.rows}) == 1:
        logged = {(min(tables), day, shift): sums for (_, day, shift), sums in logged.items()}

    def period(row: CountRow) -> _Period:
        return table_key(row.table), row.day, shift_key(row.shift) if is_by_shift else ""

    in_conflict = set(map(period, check.in_conflict))
    days = {table: [day for _, day, _ in periods] for table, periods in groupby(sorted(logged), lambda key: key[0])}
    comparisons, beyond = [], []
    for key, group in groupby((row for row in check.rows if row.currency == docket.currency), period):
        rows, logged_days = list(group), days.get(key[0])
        win, hands, is_whole = logged.pop(key, (0, 0, True))
        if hands and is_whole and key not in in_conflict:
            comparisons.append(_compare(check, rows, rows[0].shift if is_by_shift else "", win, hands, docket))
        elif hands:
            check.leave_uncompared(rows, "a row of this period is in conflict, or does not say what was paid")
        elif not (logged_days and logged_days[0] <= key[1] <= logged_days[-1]):
            beyond += rows
        elif sum(row.win for row in rows):
            check.leave_uncompared(rows, "the count has a win or a loss, and the log has no hand in this period")
    if beyond:
        check.notes.append(
            f"The log does not cover {counted(len(beyond), 'row')} of the count: other tables, or other days."
        )
    check.findings += [
        _uncounted(docket, key, hands) for key, (_, hands, _) in logged.items() if key not in in_conflict
    ]
    return comparisons


def _uncounted(docket: Docket, period: _Period, hands: int) -> Finding:
    table, day, shift = period
    name = next((name for name in docket.log.tables.written if name and table_key(name) == table), None)
    when = f"{day}, shift {shift}" if shift else day
    message = f"{when}: the log has {counted(hands, 'hand')}, and the count sheet has no row to hold them against"
    return Finding(FindingKind.UNCHECKED, None, None, message, table=name)


def _logged(
    docket: Docket, check: CountCheck, starts: dict[str, int]
) -> Iterator[tuple[_Period, tuple[int, int, bool]]]:
    """The recorded win of each period, its hands, and whether each of them gives a result that can be trusted."""
    columns = docket.rows
    rows = np.flatnonzero((docket.state != State.DUPLICATE) & ~docket.flags(lambda payment: payment.is_correction))
    days, seconds = np.divmod(columns.time[rows] - (-seconds_into_gaming_day(time(), check.settings)) % DAY, DAY)
    first_day, span = (int(days.min()), int(np.ptp(days)) + 1) if len(days) else (0, 1)
    shifts = np.searchsorted(list(starts.values()), seconds, "right") - 1
    keys, period = distinct((columns.table[rows].astype(np.int64) * span + days - first_day) * len(starts) + shifts)
    amounts = [payment.staked - (payment.total or 0) for payment in docket.payments]
    wins = exact_sums(period, len(keys), amounts, columns.terms[rows])
    is_in_doubt = docket.is_in_conflict | docket.flags(lambda each: each.total is None or bool(each.contradiction))
    hands, doubts = np.bincount(period), np.bincount(period[is_in_doubt[rows]], minlength=len(keys))
    for key, win, count, doubt in zip(keys.tolist(), wins, hands.tolist(), doubts.tolist(), strict=True):
        table, day, shift = key // len(starts) // span, key // len(starts) % span, key % len(starts)
        name = table_key(docket.log.tables.written[table] or "")
        yield (name, day_of(first_day + day), list(starts)[shift]), (win, count, not doubt)


def _compare(check: CountCheck, rows: list[CountRow], shift: str, win: int, hands: int, docket: Docket) -> Comparison:
    counted_win, money = sum(row.win for row in rows), rows[0].currency.format
    agrees = abs(counted_win - win) <= check.settings.win_threshold
    if not agrees:
        rejected = sum(sheet.rejected.height for sheet in docket.log.sheets)
        message = (
            f"the count gives a win of {money(counted_win)}{' for the gaming day' * (len(rows) > 1)}, and the log's "
            f"{counted(hands, 'hand')} give {money(win)}: the count is {money(abs(counted_win - win))} "
            f"{'over' if counted_win > win else 'short'}"
        )
        unread = f". The log has {counted(rejected, 'row')} that could not be read" if rejected else ""
        check.report_variance(rows[0], message + unread, win, counted_win)
    return Comparison(rows, shift, counted_win, win, hands, agrees)
