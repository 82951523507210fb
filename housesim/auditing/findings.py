"""What an audit finds wrong. Millions may be found, so they are kept as a frame, with money in its smallest unit."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from enum import StrEnum

import polars as pl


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


_TYPES: dict[str, pl.DataType] = dict.fromkeys(("line", "seat", "expected", "actual"), pl.Int64())
_TYPES["time"] = pl.Datetime("us")
SCHEMA = {field.name: _TYPES.get(field.name, pl.String()) for field in fields(Finding)}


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
