"""Reads an exception register: the Exceptions sheet of a report's workbook, or a CSV file like it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from pathlib import Path

import numpy as np
import polars as pl

from housesim.core.errors import InputError, Problem, Problems
from housesim.core.money import CURRENCIES
from housesim.core.words import choose_member, quoted
from housesim.records.formats import SheetFormat, detect_format
from housesim.records.sheets.amounts import AmountReader
from housesim.records.sheets.headers import HeaderFinder, Layout
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.rows import ABOVE_THE_HEADER, NoHeaderError
from housesim.records.sheets.sources import sheets_of
from housesim.records.sheets.times import NO_TIME, TimeColumn, day_of
from housesim.records.text import UnreadableError

REGISTER_VERSION = 1
MAX_ENTRIES = 200_000
DESCRIPTION = ("kind", "table", "dealer", "hand", "currency", "message")
"""The columns that say what a finding was, for when it is carried into an audit of other records."""

_NEEDED = ("id", "status", "by", "reason")
_DATES = ("first_reported", "day")
_FIELDS = (*_NEEDED, *_DATES, *DESCRIPTION, "difference", "reopened", "register_version")
_LAYOUT = Layout(
    "register of exceptions",
    {field: (field.replace("_", ""),) for field in _FIELDS} | {"by": ("by", "name"), "id": ("id", "findingid")},
    {},
    lambda fields: [field for field in _NEEDED if field not in fields],
)
_NO_REGISTER = (
    "is no exception register; give a report's report.xlsx or tables/exceptions.csv, or a CSV file with the columns "
    "id, status, by and reason"
)
ESCAPE = r"^'( *[-=+@])"
"""A report's CSV files put an apostrophe before text that a spreadsheet would take for a formula."""
_MAX_PROBLEMS = 20


class Resolution(StrEnum):
    """Where a finding stands. Only an open one fails an audit."""

    OPEN = "open"
    EXPLAINED = "explained"
    CORRECTED = "corrected"


@dataclass(frozen=True)
class RegisterEntry:
    """One row of a register. `difference` is in the smallest unit of the description's currency."""

    id: str
    status: Resolution
    by: str | None
    reason: str | None
    first_reported: date | None
    reopened: str | None
    day: date | None
    difference: int | None
    description: Mapping[str, str]


def read_resolutions(path: Path, label: str) -> list[RegisterEntry]:
    """The entries of a register without their dates and amounts, which only an audit's options can settle."""
    return read_register(path, label, ReadingOptions(), (*_DATES, "difference"))


def read_register(path: Path, label: str, options: ReadingOptions, unread: Sequence[str] = ()) -> list[RegisterEntry]:
    """The entries of a register, with any `unread` fields taken as blank. Raises InputError with each wrong row."""
    try:
        rows, is_typed = _rows(path)
        rows = rows.with_columns(pl.lit("").alias(field) for field in unread)
        days = {field: _days(rows, field, options) for field in _DATES}
    except UnreadableError as error:
        raise InputError(Problem(str(error), label, error.line)) from None
    problems, entries = Problems(), dict[str, tuple[int, RegisterEntry]]()
    readers = {code: AmountReader([], options.decimal_mark, each, is_typed) for code, each in CURRENCIES.items()}
    for place, row in enumerate(rows.iter_rows(named=True)):
        try:
            entry = _entry(row, days["first_reported"][place], days["day"][place], readers)
            line, earlier = entries.setdefault(entry.id, (row["line"], entry))
            if (earlier.status, earlier.by, earlier.reason) != (entry.status, entry.by, entry.reason):
                raise ValueError(f"id: {entry.id} is also at line {line}, which says otherwise; keep one")
        except ValueError as error:
            problems.add(Problem(str(error), label, row["line"]))
            if len(problems.found) == _MAX_PROBLEMS:
                break
    problems.raise_any()
    return [entry for _, entry in entries.values()]


def _rows(path: Path) -> tuple[pl.DataFrame, bool]:
    """Each row that has anything in it, and whether the file stores numbers as numbers."""
    if not isinstance(format := detect_format(path), SheetFormat):
        raise UnreadableError(_NO_REGISTER)
    blocks, size, is_typed = [], 0, False
    for sheet in sheets_of(path, format, HeaderFinder([_LAYOUT], {}), lambda _: None):
        try:
            for rows in sheet.parts:
                cells = rows.cells.filter(pl.col("fault").ne_missing(ABOVE_THE_HEADER))
                texts = (rows.header.text(field).str.strip_chars() for field in _FIELDS)
                blocks.append(cells.select("line", "fault", *texts))
                size, is_typed = size + cells.height, sheet.is_typed
                if size > MAX_ENTRIES:
                    raise UnreadableError(f"has over {MAX_ENTRIES:,} rows; keep those that you have filled in")
        except NoHeaderError:
            continue
    if not blocks:
        raise UnreadableError(_NO_REGISTER)
    is_filled = pl.any_horizontal(pl.col(*_NEEDED) != "") | pl.col("fault").is_not_null()
    return pl.concat(blocks).filter(is_filled), is_typed


def _days(rows: pl.DataFrame, field: str, options: ReadingOptions) -> Sequence[date | None]:
    if not rows.height:
        return []
    column, lines = TimeColumn(field, is_required=True), rows["line"].to_numpy()
    column.add(rows[field])
    days, _, (faults, _) = column.read(options, lines)
    if len(faults.rows):
        raise UnreadableError(faults.reasons[0], int(lines[np.min(faults.rows)]))
    return [None if day == NO_TIME else day_of(day) for day in days.tolist()]


def _entry(
    row: Mapping[str, str], first_reported: date | None, day: date | None, readers: Mapping[str, AmountReader]
) -> RegisterEntry:
    if row["fault"]:
        raise ValueError(row["fault"])
    if row["register_version"] not in ("", str(REGISTER_VERSION), f"{REGISTER_VERSION}.0"):
        known = f"this release reads version {REGISTER_VERSION}; upgrade housesim"
        raise ValueError(f"register_version: {quoted(row['register_version'])} is not known; {known}")
    texts = {
        field: re.sub(ESCAPE, r"\1", row[field]) for field in ("by", "reason", "reopened", *DESCRIPTION) if row[field]
    }
    if not row["id"]:
        raise ValueError("id: is blank; copy it from the report")
    try:
        status = choose_member(row["status"] or Resolution.OPEN, Resolution)
    except ValueError as error:
        raise ValueError(f"status: {error}") from None
    for field in _blanks(status, texts):
        raise ValueError(f"{field}: is blank; a finding that is {status} needs a name under by, and a reason")
    try:
        difference = readers[row["currency"]].units(row["difference"]) if row["currency"] in readers else None
    except ValueError as error:
        raise ValueError(f"difference: {error}") from None
    by, reason, reopened = (texts.pop(field, None) for field in ("by", "reason", "reopened"))
    return RegisterEntry(row["id"].upper(), status, by, reason, first_reported, reopened, day, difference, texts)


def _blanks(status: Resolution, texts: Mapping[str, str]) -> Iterator[str]:
    return (field for field in ("by", "reason") if status is not Resolution.OPEN and field not in texts)
