"""Checks count sheets against themselves: repeated rows, missing shifts, and each opener against the last closer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import combinations, groupby, pairwise
from typing import Any

from housesim.auditing.findings import Coverage, Finding, FindingKind, compared, out_of_scope
from housesim.auditing.periods import shift_order
from housesim.config.audit_settings import AuditSettings
from housesim.config.changes import table_key
from housesim.core.words import counted, listed, squash
from housesim.records.count_sheet import IN_THE_BOX, CountRow
from housesim.records.shifts import shift_key

_USUAL_OPENER_THRESHOLD = 25
# By Hoeffding's inequality, unbiased errors add up to this many standard deviations less than once in 1,000.
_DEVIATIONS = 4
Differences = Sequence[tuple[CountRow, int]]


@dataclass
class CountCheck:
    """The rows of the count sheets, sorted by status, with the findings and notes that the checks add."""

    settings: AuditSettings
    has_rejected_rows: bool
    rows: list[CountRow] = field(default_factory=list)
    """The rows that are neither duplicates nor in conflict, in order of table and time."""
    duplicates: list[CountRow] = field(default_factory=list)
    in_conflict: list[CountRow] = field(default_factory=list)
    uncompared: list[CountRow] = field(default_factory=list)
    """Those of `rows` that should have been checked against the hands, and could not be."""
    queried: list[CountRow] = field(default_factory=list)
    """Those of `rows` that look wrong, such as a stray date or an unusual amount, and so count as unchecked."""
    shifts: list[str] = field(default_factory=list)
    """The keys of the shifts, in their order within a gaming day."""
    findings: list[Finding] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    coverage: list[Coverage] = field(default_factory=list)
    changeovers: int = 0
    """How many openers were checked against the previous closer."""

    def report(self, kind: FindingKind, row: CountRow, message: str, **more: Any) -> None:
        """Add a finding about a row, with its day and shift before the message. `more` sets other fields."""
        words = f"{row.summary.prefix}{shift_in_words(row) if more.get('shift', True) else row.day}: {message}"
        place: dict[str, Any] = {"table": row.table, "day": row.day, "shift": row.shift or None}
        # A table's name gains its game when another has its number, and the id must not change with that.
        place["about"] = f"{table_key(row.number)}|{row.day}|{shift_key(row.shift)}"
        self.findings.append(Finding(kind, row.summary.file, row.line, words, **place | more))

    def leave_uncompared(self, rows: Sequence[CountRow], source: str, reason: str) -> None:
        """List rows as unchecked, because their win could not be compared with `source`, such as "the log"."""
        self.uncompared += rows
        message = f"its win was not checked against {source}, since {reason}"
        self.findings += [
            Finding(
                FindingKind.UNCHECKED,
                row.summary.file,
                row.line,
                message,
                table=row.table,
                day=row.day,
                shift=row.shift or None,
            )
            for row in rows
        ]

    def query(self, row: CountRow, reason: str) -> None:
        """List a suspicious row as unchecked, with the reason. It still counts in the win."""
        self.queried.append(row)
        self.report(FindingKind.UNCHECKED, row, reason)

    def report_variance(self, row: CountRow, check: str, message: str, expected: int, actual: int) -> None:
        """Add a count variance about a row, with the name of the `check` and the expected and the actual amount."""
        money = {"currency": row.currency.code, "expected": expected, "actual": actual}
        figures = f"{expected}|{actual}|{squash(row.game)}" if row.number.isdigit() else None
        self.report(FindingKind.COUNT_VARIANCE, row, message, check=check, figures=figures, **money)


def shift_in_words(row: CountRow) -> str:
    """A row's gaming day, and its shift if it has one: "2026-10-02, shift swing"."""
    return f"{row.day}, shift {row.shift}" if row.shift else str(row.day)


def check_counts(rows: Sequence[CountRow], settings: AuditSettings, has_rejected_rows: bool) -> CountCheck:
    """Find duplicate and conflicting rows, recompute each written win, and check each opener against the last closer.

    The opener and closer are a table's chip inventory at the start and end of a shift. `has_rejected_rows` says that
    some rows could not be read, which may explain a missing shift.
    """
    check = CountCheck(settings, has_rejected_rows)
    by_shift: dict[tuple[str, str, date, str], list[CountRow]] = {}
    days: dict[tuple[str, date], dict[str, None]] = {}
    for row in rows:
        days.setdefault((table_key(row.table), row.day), {})[shift_key(row.shift)] = None
        copies = by_shift.setdefault((row.currency.code, table_key(row.table), row.day, shift_key(row.shift)), [])
        original = next((other for other in copies[:8] if row.amounts == other.amounts), None)
        (check.duplicates if original else copies).append(row)
        if original and row.written_win != original.written_win:
            _check_written_win(check, row)
    check.shifts = shift_order(map(list, days.values()), settings)
    places = {shift: place for place, shift in enumerate(check.shifts)}
    ordered = sorted(by_shift, key=lambda key: (*key[:3], places[key[3]]))
    drifts, openings = [], 0
    for _, keys in groupby(ordered, lambda key: key[:2]):
        shifts = [by_shift[key] for key in keys]
        for copies in shifts:
            _check_shift(check, copies)
        # A closed table keeps its chips, so it opens again as it last closed.
        opened = [copies for copies in shifts if len(copies) > 1 or not copies[0].is_closed]
        pairs = [(before[0], after[0]) for before, after in pairwise(opened) if len(before) == len(after) == 1]
        close = [
            (row, row.opener - before.closer) for before, row in pairs if _check_opener(check, before, row, places)
        ]
        drifts.append([(row, amount) for row, amount in close if amount])
        openings += max(len(opened) - 1, 0)
    report_drift(check, Drift("opener_drift", "the opener", "the closer before it", "changeover"), drifts)
    if rows and not openings:
        check.notes.append("No table has two shifts in the count sheet, so no opener was checked against a closer.")
        check.coverage.append(out_of_scope("openers", "The openers: no table has an earlier shift in the count."))
    elif check.changeovers:
        openers = counted(check.changeovers, "opener")
        check.coverage.insert(0, compared("openers", f"{openers} in the count, each with the table's last closer."))
    return check


def _check_shift(check: CountCheck, copies: Sequence[CountRow]) -> None:
    first = copies[0]
    if len(copies) > 1:
        for row in copies[1:]:
            place = first.summary.cite(first.line, row.summary)
            message = f"this table and shift are also at {place}, with other amounts"
            check.report(FindingKind.CONFLICTING_RECORD, row, message, figures=str(sorted(x.amounts for x in copies)))
        for row in copies:
            check.report(
                FindingKind.UNCHECKED, row, "another row has other figures for this shift, and either may be right"
            )
        check.in_conflict += copies
        return
    check.rows.append(first)
    _check_written_win(check, first)


def _check_written_win(check: CountCheck, row: CountRow) -> None:
    if row.written_win is not None and row.written_win != row.win:
        money = row.currency.format
        message = f"the sheet gives a win of {money(row.written_win)}, and its own figures give {money(row.win)}"
        markers = 0 if row.drop_includes_markers else row.markers_issued - row.markers_paid
        if row.written_win == row.win - markers:
            message += ". If the drop holds the markers already, set audit.drop_includes_markers"
        message += advice_on_the_box([row], row.written_win - row.win)
        check.report_variance(row, "written_win", message, row.win, row.written_win)


def advice_on_the_box(rows: Sequence[CountRow], shortage: int) -> str:
    """A sentence to add to a finding, if the rows' win is short by just their front money, their coupons or both."""
    for names in (*combinations(IN_THE_BOX, 1), IN_THE_BOX):
        if shortage == sum(getattr(row, name) for row in rows for name in names):
            held = listed(name.replace("_", " ") for name in names)
            return (
                f". If the drop leaves out the {held}, set {listed(f'audit.drop_includes_{x}' for x in names)} to false"
            )
    return ""


def _check_opener(check: CountCheck, before: CountRow, row: CountRow, places: dict[str, int]) -> bool:
    """Check a row's opener against the closer `before` it, and return whether it is within the threshold."""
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
    check.report_variance(row, "openers", message + absent, before.closer, row.opener)
    return False


@dataclass(frozen=True)
class Drift:
    """The wording for small differences that add up: `subject` is compared with `reference` in each `occasion`.

    `check` is the name of the coverage entry.
    """

    check: str
    subject: str
    reference: str
    occasion: str


def report_drift(check: CountCheck, drift: Drift, by_table: Iterable[Differences]) -> None:
    """Add up each table's differences that were within the threshold, and note any sum that is not zero.

    It is a finding if they lean one way further than chance allows, at one table or over all the other tables together.
    """
    unremarked = defaultdict(list)
    for differences in filter(None, by_table):
        last, words = differences[-1][0], _drift_in_words(drift, differences)
        if _is_one_sided(differences):
            _report_one_way(check, drift, differences, words)
        else:
            unremarked[last.currency].append(differences)
        if _net(differences):
            check.coverage.append(compared(drift.check, f"At {last.table}, {words}.", is_in_verdict=True))
    # A little from each of many tables shows at none of them.
    for tables in unremarked.values():
        if _is_one_sided(pooled := [each for differences in tables for each in differences]):
            _report_one_way(
                check, drift, pooled, f"over {counted(len(tables), 'table')}, {_drift_in_words(drift, pooled)}"
            )


def _net(differences: Differences) -> int:
    return sum(amount for _, amount in differences)


def _is_one_sided(differences: Differences) -> bool:
    return _net(differences) ** 2 > _DEVIATIONS**2 * sum(amount**2 for _, amount in differences)


def _drift_in_words(drift: Drift, differences: Differences) -> str:
    net, times = _net(differences), counted(len(differences), drift.occasion)
    direction = f"{differences[0][0].currency.format(abs(net))} {'over' if net > 0 else 'under'}"
    return f"in {times}, each within the threshold, {drift.subject} adds up to {direction} {drift.reference}"


def _report_one_way(check: CountCheck, drift: Drift, differences: Differences, words: str) -> None:
    message = f"{words}; slips that go either way would not do that"
    check.report_variance(differences[-1][0], drift.check, message, 0, _net(differences))
