"""An answer's tables as a workbook's sheets: whole, with a label and a number format for each column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING

from housesim.document.model import CommandResult
from housesim.document.tables import Cell, Column, Kind, Table

if TYPE_CHECKING:
    import polars as pl

Value = Cell | date

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?P<time> \d\d:\d\d(:\d\d)?)?")
_LONGEST_NAME = 27
"""Excel allows 31 characters, and a sheet that runs on needs some for its number."""


@dataclass(frozen=True)
class Sheet:
    name: str
    about: str
    columns: Sequence[Column]
    size: int
    rows: Iterable[Sequence[Value]]


def sheets_of(answer: CommandResult) -> Iterator[Sheet]:
    """Tables that share a name are one sheet, as they are one CSV file."""
    for name, frame in answer.frames.items():
        columns = [_frame_column(series) for series in frame.iter_columns()]
        about = "Every row, where the page may show only the first."
        yield Sheet(_sheet_name(name), about, columns, frame.height, frame.iter_rows())
    groups: dict[str, tuple[str, list[Table]]] = {}
    for section in answer.document.sections:
        for table in section.blocks:
            # A table that holds only its first rows is one of the frames.
            if isinstance(table, Table) and table.full_size is None and table.name not in answer.frames:
                groups.setdefault(table.name or table.title or section.title, (section.title, []))[1].append(table)
    for name, (section_title, tables) in groups.items():
        yield _joined(name, section_title, tables)


def _joined(name: str, section_title: str, tables: Sequence[Table]) -> Sheet:
    columns: dict[str, Column] = {}
    records: list[dict[str, Value]] = []
    for table in tables:
        scope_columns = [Column(key, _label(key)) for scope in table.scopes for key in scope]
        for column in (*scope_columns, *table.columns):
            if columns.setdefault(column.key, column).label != column.label:
                columns[column.key] = Column(column.key, _label(column.key), column.kind)
        records += [{**scope, **_record(table, row)} for scope in table.scopes for row in table.rows]
    title = tables[0].title if len(tables) == 1 else ""
    notes = dict.fromkeys(table.note for table in tables if table.note)
    about = " ".join([f"{section_title}: {title}." if title else f"{section_title}.", *notes])
    rows = [[record.get(key) for key in columns] for record in records]
    return Sheet(_sheet_name(name), about, list(columns.values()), len(rows), rows)


def _record(table: Table, row: Sequence[Cell]) -> dict[str, Value]:
    return {
        column.key: _as_date(cell) if column.holds_dates else cell
        for column, cell in zip(table.columns, row, strict=True)
    }


def _as_date(cell: Cell) -> Value:
    if not isinstance(cell, str) or not (found := _ISO_DATE.fullmatch(cell)):
        return cell
    return datetime.fromisoformat(cell) if found["time"] else date.fromisoformat(cell)


def _frame_column(series: "pl.Series") -> Column:
    return Column(series.name, _label(series.name), Kind.MONEY if series.dtype.is_decimal() else Kind.TEXT)


def _label(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _sheet_name(name: str) -> str:
    return _label(" ".join(re.findall(r"[A-Za-z0-9]+", name)))[:_LONGEST_NAME].strip() or "Table"
