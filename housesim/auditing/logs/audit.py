"""The audit of table logs, from their rows to their part of the report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, at_rows, counts_of, distinct, exact_sums
from housesim.auditing.findings import AuditPart, Coverage, RecordCounts, compared, frame_of, out_of_scope
from housesim.auditing.logs.checks import LogCheckResult
from housesim.auditing.logs.diagnosis import concentrations, explain_payouts, export_problems, habits
from housesim.auditing.logs.favors import favors
from housesim.auditing.logs.ledger import LogLedger, ledger_of
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.logs.voids import check_voids
from housesim.auditing.statistics.row_expectations import RowExpectations
from housesim.auditing.statistics.summary import LogStatistics, compute_statistics
from housesim.auditing.win_by_shift import ShiftWin, WinByShift
from housesim.core.words import counted
from housesim.records.sheets.times import DAY, NO_TIME, day_of

ANALYSIS_STEPS = 3


@dataclass(frozen=True, kw_only=True)
class LogAudit(AuditPart):
    """What an audit learned of its table logs: each row's settlement, the statistics, the voids and the ledger."""

    checks: LogCheckResult
    statistics: LogStatistics
    voids: pl.DataFrame
    ledger: LogLedger


def audit_log(checks: LogCheckResult, step: Callable[[], None], wins: WinByShift | None) -> LogAudit:
    """Add the diagnosis, statistics, voids and ledger to a checked log, to make its part of the audit.

    `step` reports progress, and is called ANALYSIS_STEPS times. The log's wins are added to any `wins`.
    """
    state, versions, checked = checks.state, checks.versions, checks.checked
    explanations = explain_payouts(state, versions, checked)
    diagnosis = [
        *habits(state, checked),
        *(explanation.words for explanation in explanations),
        *favors(state, checked, [explanation.errors for explanation in explanations]),
        *concentrations(state, checked, [explanation.errors.rows for explanation in explanations]),
        *export_problems(state, checked, checks.corrections),
    ]
    step()
    statistics, expectations = compute_statistics(state, versions, checked)
    if wins is not None:
        _add_wins(wins, state, expectations)
    step()
    voids, ledger = check_voids(state, versions), ledger_of(checked, versions.settlers[0])
    _note_corrections(checks)
    step()
    return LogAudit(
        pl.concat([frame_of([]), *state.found]),
        _counts(state),
        {state.currency.code: 0},
        state.notes,
        diagnosis,
        [*_coverage(checks, statistics), *state.coverage],
        checks=checks,
        statistics=statistics,
        voids=voids,
        ledger=ledger,
    )


def _note_corrections(checks: LogCheckResult) -> None:
    checked, targets = checks.checked, sorted({each.target for each in checks.corrections})
    if targets:
        cases = (checked.each[code] for code in checked.of_row[np.searchsorted(checked.rows, targets)])
        right = sum(not case.differences for case in cases)
        checks.state.notes.append(
            f"The log corrects {counted(len(targets), 'payout')}, and so puts {right:,} right. "
            "An error that was put right is listed under Corrections, and is no finding."
        )


def _coverage(checks: LogCheckResult, statistics: LogStatistics) -> Iterator[Coverage]:
    state, rows = checks.state, checks.checked.rows
    if len(rows):
        due = "with what the rules make due on its cards; and its bets, with the rules and any limits that they set"
        yield compared("payouts", f"What was paid in {counted(len(rows), 'row')} of the log, each {due}.")
    if with_id := int(np.count_nonzero(at_rows(state.has_id, rows))):
        yield compared("cards", f"The cards of {counted(with_id, 'row')}, with those of any other seat in the deal.")
    if len(rows) > with_id:
        nameless = counted(len(rows) - with_id, "row")
        yield out_of_scope("cards", f"The cards of {nameless} against the other seats': there is no hand id.")
    if tests := len(statistics.tests.results):
        tested = "The deal" if statistics.why_no_expectation else "The win and the deal"
        yield compared("statistics", f"{tested}, with chance, in {counted(tests, 'test')}.")
    else:
        yield out_of_scope("statistics", "Whether the win and the deal are as chance would give: too few hands.")


def _counts(state: LogAuditState) -> dict[str, RecordCounts]:
    sheets = state.log.sheets
    by_state = {status: counts_of(state.rows.sheet[state.status == status], len(sheets)) for status in RowStatus}
    counts: dict[str, RecordCounts] = {}
    for number, sheet in enumerate(sheets):
        checked, unchecked, duplicate = (int(by_state[status][number]) for status in RowStatus)
        of_sheet = RecordCounts(sheet.read, checked, unchecked, sheet.rejected.height, duplicate)
        counts[sheet.file] = counts.get(sheet.file, RecordCounts()) + of_sheet
    return counts


def _add_wins(wins: WinByShift, state: LogAuditState, expectations: RowExpectations | None) -> None:
    """Add the log's recorded and expected house win to `wins`, by table, gaming day and shift, for checking the count.

    If any hand has no time, no win is added and all the log's tables are marked as untimed.
    """
    columns, starts = state.rows, wins.starts
    wins.has_only_dates |= any(sheet.has_only_dates for sheet in state.log.sheets)
    wins.rejected += sum(sheet.rejected.height for sheet in state.log.sheets)
    rows = np.flatnonzero((state.status != RowStatus.DUPLICATE) & ~state.flags(lambda payment: payment.is_correction))
    tables = {
        code: wins.table(state.log.tables.written[code], state.definition.key)
        for code in distinct(columns.table[rows])[0].tolist()
    }
    if (columns.time[rows] == NO_TIME).any():
        wins.untimed.update(tables.values())
        return
    days, seconds = np.divmod(columns.time[rows] - wins.day_start, DAY)
    first_day, span = (int(days.min()), int(np.ptp(days)) + 1) if len(days) else (0, 1)
    shifts = np.searchsorted(list(starts.values()), seconds, "right") - 1
    keys, period = distinct((columns.table[rows].astype(np.int64) * span + days - first_day) * len(starts) + shifts)
    amounts = state.payments.staked - state.payments.totals
    sums = exact_sums(period, len(keys), amounts, columns.row_amounts[rows])
    is_in_doubt = state.is_in_conflict | state.flags(lambda each: each.total is None or bool(each.contradiction))
    hands, doubts = np.bincount(period), np.bincount(period[is_in_doubt[rows]], minlength=len(keys))
    taken = list(map(ShiftWin, sums, hands.tolist(), doubts.tolist()))
    if expectations:
        _add_expectations(taken, state, expectations, rows, period)
    for key, each in zip(keys.tolist(), taken, strict=True):
        table, day, shift = key // len(starts) // span, key // len(starts) % span, key % len(starts)
        when = day_of(first_day + day), list(starts)[shift]
        wins.periods[state.currency.code, tables[table], *when].add(each)


def _add_expectations(
    taken: Sequence[ShiftWin], state: LogAuditState, known: RowExpectations, rows: Numbers, period: Numbers
) -> None:
    """Give each period its theoretical win. `period` has the index into `taken` of each of `rows`."""
    of_row = np.zeros(len(state.rows), period.dtype)
    of_row[rows] = period
    # A void hands back its stakes, so it is expected to win nothing.
    has_expectation = (state.status == RowStatus.CHECKED) & state.flags(lambda payment: payment.is_void)
    has_expectation[known.cases.rows] = True
    hands = np.bincount(of_row[has_expectation], minlength=len(taken))
    expected, variance = (
        np.bincount(of_row[known.cases.rows], each, len(taken))
        for each in (known.expected, known.variance + known.shared_variance)
    )
    for place, each in enumerate(taken):
        each.expected_win, each.variance = float(expected[place]), max(float(variance[place]), 0)
        each.hands_with_expectation = int(hands[place])
