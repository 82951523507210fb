"""What an audit finds wrong. Millions may be found, so they are kept as a frame, with money in its smallest unit."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, fields
from datetime import datetime
from enum import StrEnum

import polars as pl

from housesim.core.words import listed

_TYPES: dict[str, pl.DataType] = dict.fromkeys(("line", "seat", "expected", "actual"), pl.Int64())
_TYPES["time"] = pl.Datetime("us")
_MAX_NAMES = 6


class FindingKind(StrEnum):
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
    """No finding, and listed apart: a record that was read, but holds too little to be checked."""

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()


@dataclass(frozen=True, slots=True)
class Finding:
    """`expected` and `actual` are money. An audit's totals over- and underpaid are the sums of their differences."""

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
    cause: str | None = None
    """What went wrong, if that is known. A diagnosis groups findings by it, and reports do not list it."""


SCHEMA = {field.name: _TYPES.get(field.name, pl.String()) for field in fields(Finding) if field.name != "cause"}


def frame_of(findings: Iterable[Finding]) -> pl.DataFrame:
    rows = list(findings)
    return pl.DataFrame({name: [getattr(row, name) for row in rows] for name in SCHEMA}, SCHEMA)


def findings_at(places: pl.DataFrame, kind: FindingKind) -> pl.DataFrame:
    """`places` has some of a finding's columns. If it names a workbook's `sheet`, so does the message."""
    if "sheet" in places.columns and places["sheet"].null_count() < places.height:
        on_sheet = pl.format("sheet {}: {}", "sheet", "message")
        places = places.with_columns(message=pl.coalesce(on_sheet, "message"))
    columns = {name: pl.col(name) if name in places.columns else pl.lit(None) for name in SCHEMA}
    columns["kind"] = pl.lit(kind.value)
    return places.select(column.cast(SCHEMA[name]).alias(name) for name, column in columns.items())


class CoverageStatus(StrEnum):
    NOT_COMPARED = "not_compared"
    """It was given, or should have been, and was not understood or not compared. The audit cannot pass."""
    COMPARED = "compared"
    OUT_OF_SCOPE = "out_of_scope"
    """Nothing was given that could show it to be right or wrong."""


@dataclass(frozen=True)
class Coverage:
    check: str
    """The name by which scripts know it."""
    status: CoverageStatus
    message: str
    is_in_verdict: bool = False
    """Whether the verdict itself says it, as it does all that was not compared."""


def compared(check: str, message: str, is_in_verdict: bool = False) -> Coverage:
    return Coverage(check, CoverageStatus.COMPARED, message, is_in_verdict)


def not_compared(check: str, message: str) -> Coverage:
    return Coverage(check, CoverageStatus.NOT_COMPARED, message, is_in_verdict=True)


def out_of_scope(check: str, message: str, is_in_verdict: bool = False) -> Coverage:
    return Coverage(check, CoverageStatus.OUT_OF_SCOPE, message, is_in_verdict)


def first_few(names: Sequence[str]) -> str:
    more = len(names) - _MAX_NAMES
    return listed([*names[:_MAX_NAMES], f"{more:,} more"] if more > 1 else names)


@dataclass
class RecordCounts:
    """Each record that is read is counted as exactly one of the other four. The report fails if it is not."""

    read: int = 0
    checked: int = 0
    unchecked: int = 0
    rejected: int = 0
    duplicate: int = 0

    def __add__(self, other: "RecordCounts") -> "RecordCounts":
        return RecordCounts(*map(operator.add, astuple(self), astuple(other)))

    @property
    def adds_up(self) -> bool:
        return self.read == self.checked + self.unchecked + self.rejected + self.duplicate


@dataclass(frozen=True)
class AuditPart:
    findings: pl.DataFrame
    """As `findings.frame_of` makes it, with a row too for each record that is rejected or unchecked."""
    counts: Mapping[str, RecordCounts]
    """By the file's label."""
    rake: Mapping[str, int] = field(default_factory=dict)
    """As recorded, by currency. Every currency that was met has an entry."""
    notes: Sequence[str] = ()
    diagnosis: Sequence[str] = ()
    coverage: Sequence[Coverage] = ()
