"""An audit: every input read, checked by its kind, and brought to one verdict."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import polars as pl

from housesim.auditing.findings import (
    AuditPart,
    Coverage,
    CoverageStatus,
    Finding,
    FindingKind,
    RecordCounts,
    RecordKind,
    frame_of,
    not_compared,
)
from housesim.auditing.inputs import Advance, Input
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.win_by_shift import WinByShift
from housesim.config.audit_settings import AuditSettings
from housesim.core.errors import InputError, Problem
from housesim.core.words import quoted
from housesim.records.formats import HistoryFormat, SheetFormat
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetSummary

_MAX_ERRORS = 20

StartTask = Callable[[str, int], Advance]


@dataclass(frozen=True)
class AuditRules:
    house: RuleBook | None = None
    poker: RuleBook | None = None

    @property
    def books(self) -> list[RuleBook]:
        return [book for book in (self.house, self.poker) if book]

    @property
    def book_with_settings(self) -> RuleBook | None:
        return min(self.books, key=lambda book: not book.settings.audit, default=None)

    @property
    def settings(self) -> AuditSettings:
        book = self.book_with_settings
        return (book and book.settings.audit) or AuditSettings()

    def applied_to(self, options: ReadingOptions) -> ReadingOptions:
        currency = self.books[0].settings.currency if self.books else None
        settings = self.settings
        return replace(
            options, currency=currency, time_zone=settings.time_zone, gaming_day_starts=settings.gaming_day_starts
        )


@dataclass(frozen=True)
class Audit:
    inputs: Sequence[Input]
    rules: AuditRules
    parts: Sequence[AuditPart]
    sheets: Sequence[SheetSummary]
    findings: pl.DataFrame
    """In order of file and line."""
    unchecked: pl.DataFrame
    coverage: Sequence[Coverage]

    @property
    def counts(self) -> RecordCounts:
        return sum((each.counts for each in self.inputs), RecordCounts())

    @property
    def agreeing_totals(self) -> int:
        """How many total rows of the sheets equal the rows that they add up."""
        totals = (amounts for sheet in self.sheets for amounts in sheet.matched_totals.values())
        return sum(all(each.written == each.added for each in amounts) for amounts in totals)

    @property
    def status(self) -> str:
        if (self.findings["kind"] != FindingKind.UNREADABLE).any():
            return "fail"
        counts = self.counts
        return (
            "incomplete"
            if self.findings.height
            or self.unchecked.height
            or counts.unchecked
            or counts.rejected
            or not counts.checked
            or any(each.status is CoverageStatus.NOT_COMPARED for each in self.coverage)
            else "pass"
        )


def run_audit(inputs: Sequence[Input], rules: AuditRules, options: ReadingOptions, start_task: StartTask) -> Audit:
    """Raises InputError if nothing can be read."""
    readable = [each for each in inputs if not (each.fault or each.original)]
    failures = (
        Finding(FindingKind.UNREADABLE, each.label, each.fault.line, str(each.fault)) for each in inputs if each.fault
    )
    parts = [AuditPart(frame_of(failures), {})]
    sheets: list[SheetSummary] = []
    wins = WinByShift(rules.settings)
    audit_counts = None
    if files := [each for each in readable if isinstance(each.format, SheetFormat)]:
        audited, audit_counts = _examine_sheets(files, rules, rules.applied_to(options), start_task, sheets, wins)
        parts += audited
    history_parts = []
    if files := [each for each in readable if isinstance(each.format, HistoryFormat)]:
        from housesim.auditing.histories.audit import audit_histories

        advance = start_task("Replaying hands", sum(each.size for each in files))
        for_count = wins if audit_counts else None
        history_parts.append(audit_histories([each.file for each in files], rules.poker, advance, for_count))
        if rules.house and not rules.poker:
            history_parts.append(
                AuditPart(frame_of([]), {}, notes=["No rules for poker were given, so its rake was not checked."])
            )
    parts += [audit_counts(), *history_parts] if audit_counts else history_parts
    _count_records(inputs, parts)
    found = _in_order(pl.concat([part.findings for part in parts]), inputs)
    coverage = sorted([*(each for part in parts for each in part.coverage), *_unused(rules, parts)], key=_most_pressing)
    is_unchecked = pl.col("kind") == FindingKind.UNCHECKED
    audit = Audit(inputs, rules, parts, sheets, found.filter(~is_unchecked), found.filter(is_unchecked), coverage)
    if not audit.counts.checked and not audit.counts.unchecked and audit.status != "fail":
        problems = [Problem(*row) for row in audit.findings.select("message", "file", "line")[:_MAX_ERRORS].rows()]
        more = audit.findings.height - len(problems)
        problems += [Problem(f"and {more:,} more like these")] if more else []
        raise InputError(*problems or [Problem("no record was found")])
    return audit


def _examine_sheets(
    files: Sequence[Input],
    rules: AuditRules,
    options: ReadingOptions,
    start_task: StartTask,
    sheets: list[SheetSummary],
    wins: WinByShift,
) -> tuple[list[AuditPart], Callable[[], AuditPart] | None]:
    """The counts are left to be examined later, since they are held against the hand histories too."""
    from housesim.auditing.counts.audit import audit_counts
    from housesim.auditing.logs.audit import ANALYSIS_STEPS, add_log_wins, audit_log
    from housesim.auditing.logs.checks import CHECK_STEPS, check_log
    from housesim.auditing.sheet_files import SheetFiles

    advance = start_task("Reading rows", sum(each.size for each in files))
    read = SheetFiles([each.file for each in files], options, rules.house, advance)
    sheets += read.summaries
    parts = [AuditPart(pl.concat(read.findings()), {}, notes=read.notes, coverage=list(read.coverage()))]
    logs = set(map(id, read.log.sheets))
    counts = [summary for summary in read.summaries if id(summary) not in logs]
    if rules.house and read.log.sheets:
        step = partial(start_task("Checking rows", CHECK_STEPS + ANALYSIS_STEPS), 1)
        checks = check_log(read.log, rules.house, options, step)
        parts.append(audit_log(checks, step))
        if counts:
            add_log_wins(wins, checks.state, rules.house.settings.game)
    return parts, partial(audit_counts, read.counts, counts, rules.settings, wins) if counts else None


def _unused(rules: AuditRules, parts: Sequence[AuditPart]) -> Iterator[Coverage]:
    """Rules that no record was held to. A count uses the rules from which it takes its currency and its shifts."""
    audited = {part.record_kind for part in parts}
    for book, kind in ((rules.house, RecordKind.TABLE_LOG), (rules.poker, RecordKind.HAND_HISTORY)):
        if (
            book
            and kind not in audited
            and not (RecordKind.COUNT_SHEET in audited and book is rules.book_with_settings)
        ):
            message = (
                f"The rules {quoted(book.settings.name)} were given, but no {kind.value} was checked against them."
            )
            yield not_compared("unused_rules", message)


def _most_pressing(coverage: Coverage) -> int:
    return list(CoverageStatus).index(coverage.status)


def _count_records(inputs: Sequence[Input], parts: Sequence[AuditPart]) -> None:
    for each in inputs:
        if each.original:
            each.counts = RecordCounts(read=each.original.counts.read, duplicate=each.original.counts.read)
        else:
            each.counts = sum((part.counts.get(each.label, RecordCounts()) for part in parts), RecordCounts())
        if not each.counts.adds_up:
            raise AssertionError(f"{each.label}: a record was lost or counted twice: {each.counts}")


def _in_order(findings: pl.DataFrame, inputs: Sequence[Input]) -> pl.DataFrame:
    places = {each.label: place for place, each in reversed(list(enumerate(inputs)))}
    place = pl.col("file").replace_strict(places, default=len(inputs), return_dtype=pl.UInt32)
    return findings.sort(place, "line", nulls_last=True, maintain_order=True)
