"""An audit: every input read, checked by its kind, and brought to one verdict."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from housesim.auditing.findings import (
    AuditPart,
    Coverage,
    CoverageStatus,
    Finding,
    FindingKind,
    RecordCounts,
    frame_of,
    not_compared,
)
from housesim.auditing.inputs import Advance, Input
from housesim.auditing.register import IS_FAULT, Register
from housesim.auditing.rule_book import RuleBook
from housesim.auditing.takings import Taking, period_of, takings_of
from housesim.auditing.win_by_shift import WinByShift
from housesim.config.audit_settings import AuditSettings
from housesim.core.errors import InputError, Problem
from housesim.core.words import quoted
from housesim.records.formats import HistoryFormat, SheetFormat
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetSummary
from housesim.records.shifts import shift_key

# Each of these is slow to import, so an audit loads only those for the records that it has.
if TYPE_CHECKING:
    from housesim.auditing.histories.audit import HistoryAudit
    from housesim.auditing.logs.audit import LogAudit
    from housesim.auditing.month_end import MonthEnd

_MAX_ERRORS = 20

StartTask = Callable[[str, int], Advance]


@dataclass(frozen=True)
class AuditRules:
    """The rules given to an audit: at most one config for each house-banked game, and one for poker."""

    house: Sequence[RuleBook] = ()
    poker: RuleBook | None = None

    @property
    def books(self) -> list[RuleBook]:
        """The configs that were given, the house-banked games' first."""
        return [book for book in (*self.house, self.poker) if book]

    @property
    def book_with_settings(self) -> RuleBook | None:
        """The first config that has an `audit` section, or else the first config, or None if there is none."""
        return min(self.books, key=lambda book: not book.settings.audit, default=None)

    @property
    def settings(self) -> AuditSettings:
        """The `audit` settings of the first config that has them, or the defaults."""
        book = self.book_with_settings
        return (book and book.settings.audit) or AuditSettings()

    def applied_to(self, options: ReadingOptions) -> ReadingOptions:
        """The options for reading sheets, with these rules' currency, time zone and start of the gaming day."""
        currency = self.books[0].settings.currency if self.books else None
        settings = self.settings
        return replace(
            options, currency=currency, time_zone=settings.time_zone, gaming_day_starts=settings.gaming_day_starts
        )


@dataclass(frozen=True)
class Audit:
    """The result of an audit: its inputs, findings, unchecked records and coverage, and each part's details."""

    inputs: Sequence[Input]
    rules: AuditRules
    parts: Sequence[AuditPart]
    sheets: Sequence[SheetSummary]
    findings: pl.DataFrame
    """In order of file and line, each with its id and its resolution."""
    carried: pl.DataFrame
    """The entries of the register that are of no finding here."""
    unchecked: pl.DataFrame
    coverage: Sequence[Coverage]
    logs: "Sequence[LogAudit]"
    """Those of `parts` that are about table logs, one for each game. `histories` is among them too."""
    histories: "HistoryAudit | None"
    month_end: "MonthEnd | None"
    takings: Sequence[Taking]
    period: tuple[date, date] | None
    """The first and the last gaming day of the records, if they have dates."""

    @property
    def counts(self) -> RecordCounts:
        """The record counts over all the inputs."""
        return sum((each.counts for each in self.inputs), RecordCounts())

    @property
    def agreeing_totals(self) -> int:
        """How many total rows of the sheets equal the rows that they add up."""
        totals = (amounts for sheet in self.sheets for amounts in sheet.matched_totals.values())
        return sum(all(each.written == each.added for each in amounts) for amounts in totals)

    @property
    def status(self) -> str:
        """The verdict: "fail", "incomplete" or "pass".

        Any open finding other than an unreadable record fails. Otherwise the audit is incomplete if anything was
        unreadable, unchecked or not compared, or if nothing was checked.
        """
        status, counts = status_of(self.findings, self.unchecked, self.coverage), self.counts
        return (
            "incomplete" if status == "pass" and (counts.unchecked or counts.rejected or not counts.checked) else status
        )


def status_of(findings: pl.DataFrame, unchecked: pl.DataFrame, coverage: Sequence[Coverage]) -> str:
    """The verdict that these findings, unchecked records and coverage allow. No explanation makes a record readable."""
    is_unreadable = pl.col("kind") == FindingKind.UNREADABLE
    if findings.filter(IS_FAULT).height:
        return "fail"
    is_whole = all(each.status is not CoverageStatus.NOT_COMPARED for each in coverage)
    return "pass" if is_whole and not (unchecked.height or findings.filter(is_unreadable).height) else "incomplete"


def run_audit(
    inputs: Sequence[Input],
    rules: AuditRules,
    options: ReadingOptions,
    start_task: StartTask,
    register: Register,
    needs_days: bool = False,
) -> Audit:
    """Audit table logs, hand histories and a month end's sheets together. Raises InputError if nothing can be read.

    `start_task(title, total)` starts a progress bar, and returns the function that advances it. With `needs_days`, a
    log's win is split by day even where there is no count to compare it with.
    """
    readable = [each for each in inputs if not (each.fault or each.original)]
    failures = (
        Finding(FindingKind.UNREADABLE, each.label, each.fault.line, str(each.fault)) for each in inputs if each.fault
    )
    wins, sheets, histories = WinByShift(rules.settings), _Sheets(), None
    if files := [each for each in inputs if isinstance(each.format, SheetFormat) and not each.fault]:
        sheets = _audit_sheets(files, rules, rules.applied_to(options), start_task, wins, needs_days)
    if files := [each for each in readable if isinstance(each.format, HistoryFormat)]:
        histories = _audit_histories(files, rules, start_task, wins)
    month_end = sheets.audit_the_rest() if sheets.audit_the_rest else None
    logs = _named_by_game(list(sheets.logs.values()))
    others = (
        AuditPart(frame_of(failures), {}),
        sheets.reading,
        *logs,
        *(month_end.parts if month_end else ()),
        histories,
    )
    parts = [part for part in others if part]
    _count_records(inputs, parts)
    found = _with_gaming_days(_in_order(pl.concat([part.findings for part in parts]), inputs), wins, rules.settings)
    has_poker = histories or (month_end and month_end.poker_room and month_end.poker_room.uses_the_rules)
    unused = _unused_rules(rules, [*sheets.logs, rules.poker if has_poker else None], has_count=bool(month_end))
    coverage = sorted([*(each for part in parts for each in part.coverage), *unused], key=_most_pressing)
    is_unchecked = pl.col("kind") == FindingKind.UNCHECKED
    findings, carried = register.resolved(found.filter(~is_unchecked))
    takings = takings_of(month_end, logs, wins)
    details = logs, histories, month_end, takings, period_of(takings, logs, wins)
    audit = Audit(
        inputs, rules, parts, sheets.summaries, findings, carried, found.filter(is_unchecked), coverage, *details
    )
    if not audit.counts.checked and not audit.counts.unchecked and (findings["kind"] == FindingKind.UNREADABLE).all():
        problems = [Problem(*row) for row in audit.findings.select("message", "file", "line")[:_MAX_ERRORS].rows()]
        more = audit.findings.height - len(problems)
        problems += [Problem(f"and {more:,} more like these")] if more else []
        raise InputError(*problems or [Problem("no record was found")])
    return audit


class _Sheets(NamedTuple):
    summaries: Sequence[SheetSummary] = ()
    reading: AuditPart | None = None
    logs: "Mapping[RuleBook, LogAudit]" = MappingProxyType({})
    audit_the_rest: "Callable[[], MonthEnd] | None" = None
    """Called last, since the count and the poker drop are checked against the hand histories too."""


def _audit_sheets(
    files: Sequence[Input],
    rules: AuditRules,
    options: ReadingOptions,
    start_task: StartTask,
    wins: WinByShift,
    needs_days: bool,
) -> _Sheets:
    from housesim.auditing.logs.audit import ANALYSIS_STEPS, audit_log
    from housesim.auditing.logs.checks import CHECK_STEPS, check_log
    from housesim.auditing.month_end import audit_month_end
    from housesim.auditing.sheet_files import SheetFiles

    originals = [each.file for each in files if not each.original]
    copies = [(each.file, each.original.file) for each in files if each.original]
    advance = start_task("Reading rows", sum(each.size for each in originals))
    read = SheetFiles(originals, options, rules.house, advance, copies)
    told_apart = {file.label for file in read.told_apart}
    # A path may be given twice, and is then still a copy the second time.
    for each in files:
        if each.label in told_apart:
            each.original = None
            told_apart.remove(each.label)
    reading = AuditPart(pl.concat(read.findings()), {}, notes=read.notes, coverage=list(read.coverage()))
    logged, logs = {id(sheet) for game in read.games for sheet in game.log.sheets}, {}
    counts = [summary for summary in read.summaries if id(summary) not in logged]
    for book, log in ((game.rules, game.log) for game in read.games if game.rules and game.log.sheets):
        step = partial(start_task("Checking rows", CHECK_STEPS + ANALYSIS_STEPS), 1)
        others = [game.log for game in read.games if game.log is not log and game.log.sheets]
        logs[book] = audit_log(
            check_log(log, book, options, step, others), step, wins if counts or needs_days else None
        )
    rest = partial(audit_month_end, read.counts, read.entries, counts, wins, rules.poker, rules.settings)
    return _Sheets(read.summaries, reading, logs, rest if counts else None)


def _with_gaming_days(findings: pl.DataFrame, wins: WinByShift, settings: AuditSettings) -> pl.DataFrame:
    """Give each finding that has a time its gaming day, and its shift if the rules say when shifts start."""
    shifted = pl.when(pl.col("day").is_null()).then(pl.col("time") - timedelta(seconds=wins.day_start))
    seconds, shift = (shifted - shifted.dt.truncate("1d")).dt.total_seconds(), pl.lit(None, pl.String)
    for name in sorted(settings.shifts, key=lambda name: wins.starts[shift_key(name)]):
        shift = pl.when(seconds >= wins.starts[shift_key(name)]).then(pl.lit(name)).otherwise(shift)
    return findings.with_columns(day=pl.coalesce("day", shifted.dt.date()), shift=pl.coalesce("shift", shift))


def _named_by_game(logs: "Sequence[LogAudit]") -> "Sequence[LogAudit]":
    """Where there are logs of several games, each of their sentences starts with its game's name."""
    if len(logs) < 2:
        return logs
    return [
        replace(
            log,
            notes=[f"{name}: {each}" for each in log.notes],
            diagnosis=[f"{name}: {each}" for each in log.diagnosis],
            coverage=[replace(each, message=f"{name}: {each.message}") for each in log.coverage],
        )
        for log, name in ((log, log.checks.state.definition.name) for log in logs)
    ]


def _audit_histories(
    files: Sequence[Input], rules: AuditRules, start_task: StartTask, wins: WinByShift
) -> "HistoryAudit":
    from housesim.auditing.histories.audit import audit_histories

    advance = start_task("Replaying hands", sum(each.size for each in files))
    histories = audit_histories([each.file for each in files], rules.poker, advance, wins)
    if rules.house and not rules.poker:
        return replace(
            histories, notes=[*histories.notes, "No rules for poker were given, so its rake was not checked."]
        )
    return histories


def _unused_rules(rules: AuditRules, used: Collection[RuleBook | None], has_count: bool) -> Iterator[Coverage]:
    """Rules that no record was checked against. A count uses those from which it takes its currency and its shifts."""
    for book in rules.books:
        if book not in used and not (has_count and book is rules.book_with_settings):
            kind = "hand history" if book is rules.poker else "table log"
            message = f"The rules {quoted(book.settings.name)} were given, but no {kind} was checked against them."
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
