"""Checks count sheets against themselves: repeated rows, missing shifts, and each opener against the last closer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import groupby, pairwise
from typing import Any

from housesim.auditing.counts.drift import Drift, report_drift
from housesim.auditing.counts.shifts import shift_order
from housesim.auditing.coverage import Coverage, compared, out_of_scope
from housesim.auditing.findings import Finding, FindingKind
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.core.words import counted
from housesim.records.count_sheet import CountRow
from housesim.records.shifts import shift_key

_USUAL_OPENER_THRESHOLD = 25


@dataclass
class CountCheck:
    settings: AuditSettings
    has_rejected_rows: bool
    rows: list[CountRow] = field(default_factory=list)
    """Those that count, in order of table and time."""
    duplicates: list[CountRow] = field(default_factory=list)
    in_conflict: list[CountRow] = field(default_factory=list)
    uncompared: list[CountRow] = field(default_factory=list)
    """Those of `rows` that should have been held against the hands, and could not be."""
    queried: list[CountRow] = field(default_factory=list)
    shifts: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    changeovers: int = 0
    """The openers that were held against a closer."""

    def report(self, kind: FindingKind, row: CountRow, message: str, **more: Any) -> None:
        sheet = f"sheet {row.account.sheet}: " if row.account.sheet else ""
        words = f"{sheet}{shift_in_words(row)}: {message}"
        self.findings.append(Finding(kind, row.account.file, row.line, words, table=row.table, **more))

    def leave_uncompared(self, rows: Sequence[CountRow], source: str, reason: str) -> None:
        self.uncompared += rows
        message = f"its win was not held against {source}, since {reason}"
        self.findings += [
            Finding(FindingKind.UNCHECKED, row.account.file, row.line, message, table=row.table) for row in rows
        ]

    def query(self, row: CountRow, reason: str) -> None:
        self.queried.append(row)
        self.report(FindingKind.UNCHECKED, row, reason)

    def report_variance(self, row: CountRow, message: str, expected: int, actual: int) -> None:
        money = {"currency": row.currency.code, "expected": expected, "actual": actual}
        self.report(FindingKind.COUNT_VARIANCE, row, message, **money)


def shift_in_words(row: CountRow) -> str:
    return f"{row.day}, shift {row.shift}" if row.shift else str(row.day)


def check_counts(rows: Sequence[CountRow], settings: AuditSettings, has_rejected_rows: bool) -> CountCheck:
    check = CountCheck(settings, has_rejected_rows)
    by_shift: dict[tuple[str, str, date, str], list[CountRow]] = {}
    days: dict[tuple[str, date], dict[str, None]] = {}
    for row in rows:
        days.setdefault((table_key(row.table), row.day), {})[shift_key(row.shift)] = None
        told = by_shift.setdefault((row.currency.code, table_key(row.table), row.day, shift_key(row.shift)), [])
        original = next((other for other in told[:8] if row.amounts == other.amounts), None)
        (check.duplicates if original else told).append(row)
        if original and row.written_win != original.written_win:
            _check_written_win(check, row)
    check.shifts = shift_order(map(list, days.values()), settings)
    places = {shift: place for place, shift in enumerate(check.shifts)}
    ordered = sorted(by_shift, key=lambda key: (*key[:3], places[key[3]]))
    drifts, openings = [], 0
    for _, keys in groupby(ordered, lambda key: key[:2]):
        shifts = [by_shift[key] for key in keys]
        for told in shifts:
            _check_shift(check, told)
        # A closed table keeps its chips, so it opens again as it last closed.
        opened = [told for told in shifts if len(told) > 1 or not told[0].is_closed]
        pairs = [(before[0], after[0]) for before, after in pairwise(opened) if len(before) == len(after) == 1]
        close = [
            (row, row.opener - before.closer) for before, row in pairs if _check_opener(check, before, row, places)
        ]
        drifts.append([(row, amount) for row, amount in close if amount])
        openings += max(len(opened) - 1, 0)
    report_drift(check, Drift("opener_drift", "the opener", "the closer before it", "changeover"), drifts)
    if rows and not openings:
        check.notes.append("No table has two shifts in the count sheet, so no opener was held against a closer.")
        check.coverage.append(out_of_scope("openers", "The openers: no table has an earlier shift in the count."))
    elif check.changeovers:
        openers = counted(check.changeovers, "opener")
        check.coverage.insert(0, compared("openers", f"{openers} in the count, each with the table's last closer."))
    return check


def _check_shift(check: CountCheck, told: Sequence[CountRow]) -> None:
    first = told[0]
    if len(told) > 1:
        for row in told[1:]:
            place = f"line {first.line}" + (f" of {first.account.title}" if first.account is not row.account else "")
            check.report(
                FindingKind.CONFLICTING_RECORD, row, f"this table and shift are also at {place}, with other amounts"
            )
        for row in told:
            check.report(FindingKind.UNCHECKED, row, "another row tells this shift otherwise, and either may be right")
        check.in_conflict += told
        return
    check.rows.append(first)
    _check_written_win(check, first)


def _check_written_win(check: CountCheck, row: CountRow) -> None:
    if row.written_win is not None and row.written_win != row.win:
        money = row.currency.format
        message = f"the sheet gives a win of {money(row.written_win)}, and its own figures give {money(row.win)}"
        if row.written_win == row.win - row.drop_with_markers + row.drop:
            message += ". If the drop holds the markers already, set audit.drop_includes_markers"
        check.report_variance(row, message, row.win, row.written_win)


def _check_opener(check: CountCheck, before: CountRow, row: CountRow, places: dict[str, int]) -> bool:
    """Gives whether it is within the threshold."""
    check.changeovers += 1
    threshold, money = check.settings.opener_threshold, row.currency.format
    threshold = _USUAL_OPENER_THRESHOLD * 10**row.currency.places if threshold is None else threshold
    if abs(difference := row.opener - before.closer) <= threshold:
        return True
    days = (row.day - before.day) // timedelta(1)
    between = days * len(places) + places[shift_key(row.shift)] - places[shift_key(before.shift)] - 1
    if between and check.has_rejected_rows:
        reason = "the shift before it may be a row that could not be read"
        check.notes.append(f"The opener of {row.table} on {shift_in_words(row)} was not checked: {reason}.")
        check.changeovers -= 1
        return False
    message = (
        f"the opener of {money(row.opener)} is {money(abs(difference))} {'over' if difference > 0 else 'under'} the "
        f"last closer, {money(before.closer)} ({shift_in_words(before)}); the threshold is {money(threshold)}"
    )
    absent = f". The sheet has no count for the {counted(between, 'shift')} between them" if between else ""
    check.report_variance(row, message + absent, before.closer, row.opener)
    return False
