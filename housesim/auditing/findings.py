"""An audit's findings, coverage and record counts. Findings may run to millions, so they are kept in a data frame."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from enum import StrEnum

import polars as pl

from housesim.core.words import listed

_TYPES: dict[str, pl.DataType] = dict.fromkeys(("line", "seat", "expected", "actual"), pl.Int64())
_TYPES |= {"time": pl.Datetime("us"), "day": pl.Date()}
_MAX_NAMES = 6


class FindingKind(StrEnum):
    """The kinds of problem that an audit reports."""

    UNDERPAID = "underpaid"
    OVERPAID = "overpaid"
    WRONG_RAKE = "wrong_rake"
    ILLEGAL_WAGER = "illegal_wager"
    ILLEGAL_ACTION = "illegal_action"
    IMPOSSIBLE_CARDS = "impossible_cards"
    CONFLICTING_RECORD = "conflicting_record"
    GAP = "gap"
    COUNT_VARIANCE = "count_variance"
    STATISTICAL = "statistical"
    UNREADABLE = "unreadable"
    UNCHECKED = "unchecked"
    """Not a finding, and listed separately: a record that was read, but holds too little to be checked."""

    @property
    def label(self) -> str:
        """The kind as a heading, such as "Wrong rake"."""
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Finding:
    """One problem that an audit found, and where.

    `expected` and `actual` are money, in minor units. An audit's totals overpaid and underpaid are the sums of their
    differences.
    """

    kind: FindingKind
    file: str | None
    line: int | None
    message: str
    hand: str | None = None
    time: datetime | None = None
    table: str | None = None
    dealer: str | None = None
    seat: int | None = None
    player: str | None = None
    wager: str | None = None
    currency: str | None = None
    """A key of `CURRENCIES`."""
    expected: int | None = None
    actual: int | None = None
    day: date | None = None
    """The gaming day. An audit fills it in from `time`, and `shift` too if the rules say when shifts start."""
    shift: str | None = None
    cards: str | None = None
    """The cards of the hand, as in `Player Qc As 3c; dealer Jd Th 4c`."""
    check: str | None = None
    """Which comparison failed, where one record is put through several of a kind. It is part of the finding's id."""
    about: str | None = None
    """What the finding's id stands for, where its table, day and shift could change while it does not."""
    figures: str | None = None
    """What was found, for the id, where `expected` and `actual` leave some of it out or rest on other records."""
    cause: str | None = None
    """What went wrong, if that is known. A diagnosis groups findings by it, and reports do not list it."""


FOR_THE_ID = ("about", "figures")
"""The columns that no report shows."""
SCHEMA = {field.name: _TYPES.get(field.name, pl.String()) for field in fields(Finding) if field.name != "cause"}


def frame_of(findings: Iterable[Finding]) -> pl.DataFrame:
    """A data frame with a row for each finding, and the columns of SCHEMA."""
    rows = list(findings)
    return pl.DataFrame({name: [getattr(row, name) for row in rows] for name in SCHEMA}, SCHEMA)


def findings_at(places: pl.DataFrame, kind: FindingKind) -> pl.DataFrame:
    """A frame of findings of one kind, from a frame that has some of their columns. The rest are null.

    If `places` names a workbook's `sheet`, that goes before the message.
    """
    if "sheet" in places.columns and places["sheet"].null_count() < places.height:
        on_sheet = pl.format("sheet {}: {}", "sheet", "message")
        places = places.with_columns(message=pl.coalesce(on_sheet, "message"))
    columns = {name: pl.col(name) if name in places.columns else pl.lit(None) for name in SCHEMA}
    columns["kind"] = pl.lit(kind.value)
    return places.select(column.cast(SCHEMA[name]).alias(name) for name, column in columns.items())


class CoverageStatus(StrEnum):
    """Whether something was checked, should have been but was not, or could not be with the inputs given."""

    NOT_COMPARED = "not_compared"
    """It was given, or should have been, and was not understood or not compared. The audit cannot pass."""
    COMPARED = "compared"
    OUT_OF_SCOPE = "out_of_scope"
    """Nothing was given that could show it to be right or wrong."""


@dataclass(frozen=True)
class Coverage:
    """One statement of what an audit did or did not check."""

    check: str
    """The check's name, for scripts that read the report."""
    status: CoverageStatus
    message: str
    is_in_verdict: bool = False
    """Whether the verdict repeats the message, as it does for everything that was not compared."""


def compared(check: str, message: str, is_in_verdict: bool = False) -> Coverage:
    """A coverage entry for something that the audit checked."""
    return Coverage(check, CoverageStatus.COMPARED, message, is_in_verdict)


def not_compared(check: str, message: str) -> Coverage:
    """A coverage entry for something that should have been checked and was not, so that the audit cannot pass."""
    return Coverage(check, CoverageStatus.NOT_COMPARED, message, is_in_verdict=True)


def out_of_scope(check: str, message: str, is_in_verdict: bool = False) -> Coverage:
    """A coverage entry for something that the inputs give no way to check. The audit can still pass."""
    return Coverage(check, CoverageStatus.OUT_OF_SCOPE, message, is_in_verdict)


def first_few(names: Sequence[str]) -> str:
    """The names as a list in words. A long list is cut to the first six and "N more"."""
    more = len(names) - _MAX_NAMES
    return listed([*names[:_MAX_NAMES], f"{more:,} more"] if more > 1 else names)


@dataclass
class RecordCounts:
    """How many records were read, and how many of those were checked, unchecked, rejected or duplicates."""

    read: int = 0
    checked: int = 0
    unchecked: int = 0
    rejected: int = 0
    duplicate: int = 0

    def __add__(self, other: "RecordCounts") -> "RecordCounts":
        return RecordCounts(*map(operator.add, vars(self).values(), vars(other).values()))

    @property
    def adds_up(self) -> bool:
        """Whether the other four counts add up to the records read. An audit raises an error if they do not."""
        return self.read == self.checked + self.unchecked + self.rejected + self.duplicate


@dataclass(frozen=True)
class AuditPart:
    """The results of one part of an audit, such as its table logs, count sheets or hand histories."""

    findings: pl.DataFrame
    """As `findings.frame_of` makes it, with a row too for each record that is rejected or unchecked."""
    counts: Mapping[str, RecordCounts]
    """The record counts, by file label."""
    rake: Mapping[str, int] = field(default_factory=dict)
    """The rake as recorded, by currency code. Every currency that was met has an entry."""
    notes: Sequence[str] = ()
    diagnosis: Sequence[str] = ()
    coverage: Sequence[Coverage] = ()
