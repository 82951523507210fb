"""The sheets of a file, whatever its format."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from housesim.records.formats import SheetFormat
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.lines import DELIMITERS, text_lines
from housesim.records.sheets.rows import RowCutter, Rows
from housesim.records.text import UnreadableError

LARGEST_WORKBOOK_BYTES = 1 << 30
MOST_CELLS_IN_A_SHEET = 40_000_000

_ROWS_AT_ONCE = 1 << 17
_CELL_EDGE = "\x1f"


@dataclass(frozen=True)
class Sheet:
    name: str | None
    """Only in a workbook of several sheets."""
    is_typed: bool
    """Whether its numbers were stored as numbers, and so come with a decimal point."""
    parts: Iterator[Rows]


def sheets_of(path: Path, format: SheetFormat, finder: HeaderFinder, advance: Callable[[int], None]) -> Iterator[Sheet]:
    if format is SheetFormat.TEXT:
        yield Sheet(None, False, RowCutter(finder, DELIMITERS, quoting=True).rows(text_lines(path, advance)))
    elif format is SheetFormat.PARQUET:
        yield Sheet(None, True, _parquet_rows(path, finder, advance))
    else:
        yield from _workbook_sheets(path, finder)
        advance(path.stat().st_size)


def _workbook_sheets(path: Path, finder: HeaderFinder) -> Iterator[Sheet]:
    import fastexcel

    _refuse_vast_workbook(path)
    try:
        workbook = fastexcel.read_excel(path.read_bytes())
    except fastexcel.FastExcelError:
        raise UnreadableError("is not a workbook that can be opened; save it again as xlsx") from None
    for name in workbook.sheet_names:
        rows = _sheet_rows(workbook, name, finder)
        yield Sheet(name if len(workbook.sheet_names) > 1 else None, True, rows)


def _sheet_rows(workbook: Any, name: str, finder: HeaderFinder) -> Iterator[Rows]:
    import fastexcel

    try:
        cells = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError, ValueError):
        raise UnreadableError("this sheet is damaged; open the workbook and save it again") from None
    cutter = RowCutter(finder, _CELL_EDGE, quoting=False)
    if cells.width == 1:
        # A CSV file that Excel opened with the wrong delimiter has each row in one cell.
        cutter = RowCutter(finder, DELIMITERS, quoting=True)
    tidied = pl.all().fill_null("").str.replace_all(f"[\r\n\ufeff{_CELL_EDGE}]", " ")
    yield from cutter.rows(
        block.select(text=pl.concat_str(tidied, separator=_CELL_EDGE)).with_row_index("line", start + 1)
        for start in range(0, cells.height if cells.width else 0, _ROWS_AT_ONCE)
        for block in [cells[start : start + _ROWS_AT_ONCE]]
    )


def _refuse_vast_workbook(path: Path) -> None:
    """A sheet is held whole, as a rectangle, so a small file can ask for more memory than there is."""
    try:
        with zipfile.ZipFile(path) as archive:
            if not any(name.startswith("xl/workbook") for name in archive.namelist()):
                raise UnreadableError("is a zip archive, but no Excel workbook; unpack it, or save it as xlsx")
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK_BYTES:
                limit = f"unpacks to more than the limit of {LARGEST_WORKBOOK_BYTES >> 30} GB"
                raise UnreadableError(f"{limit}; export it as CSV, or split it")
            for member in archive.infolist():
                if _cells_spanned(archive, member) > MOST_CELLS_IN_A_SHEET:
                    limit = f"has a sheet that spans more than the limit of {MOST_CELLS_IN_A_SHEET:,} cells"
                    raise UnreadableError(f"{limit}; clear what lies far from the table, or export it as CSV")
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, RuntimeError, UnicodeError):
        raise UnreadableError("is a damaged workbook; save it again as xlsx") from None


def _cells_spanned(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    """Reads every member to its end, which also proves that it is whole and no larger than it says."""
    rows = columns = 0
    with archive.open(member) as file:
        rest = b""
        while piece := file.read(8 << 20):
            if "worksheets/" in member.filename:
                text = pl.Series([(rest + piece).decode("ascii", "replace")])
                places = text.str.extract_all(r'c [^<>]*\br="[A-Z]{1,7}[0-9]{1,12}"[^<>/]*>').explode(
                    empty_as_null=True
                )
                found = places.str.extract_groups(r'\br="([A-Z]+)([0-9]+)"').struct.unnest().drop_nulls()
                rows = max(rows, int(found["2"].cast(pl.Int64).to_numpy().max(initial=0)))
                columns = max([columns, *map(_column_number, found["1"].unique())])
                rest = piece[-200:]
    return rows * columns


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _parquet_rows(path: Path, finder: HeaderFinder, advance: Callable[[int], None]) -> Iterator[Rows]:
    """Rows are numbered as they would be in a CSV file, with the header as line 1."""
    import pyarrow
    from pyarrow import parquet

    line, size = 2, path.stat().st_size
    try:
        with path.open("rb") as file:
            reader = parquet.ParquetFile(file)
            header = finder.header_of(reader.schema_arrow.names)
            if header is None or header.fault:
                unknown = "has no columns such as player_cards or opener; name its own in a --columns file"
                raise UnreadableError(str(header.fault) if header else unknown, 1)
            names = [str(place) for place in range(len(reader.schema_arrow.names))]
            for batch in reader.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                cells = pl.DataFrame(_as_text(column) for column in pl.DataFrame(batch.rename_columns(names)))
                yield Rows(header, cells.with_row_index("line", line).with_columns(fault=pl.lit(None, pl.String)))
                line += cells.height
                advance(size * cells.height // reader.metadata.num_rows)
    except (pyarrow.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise UnreadableError("is a damaged Parquet file; export it again", line if line > 2 else None) from None


def _as_text(column: pl.Series) -> pl.Series:
    if isinstance(column.dtype, pl.List):
        column = column.cast(pl.List(pl.String), strict=False).list.join(" ")
    elif column.dtype.is_float():
        column = column.fill_nan(None)
    elif column.dtype.is_nested() or isinstance(column.dtype, pl.Duration):
        column = pl.Series(column.name, map(str, column))
    return column.cast(pl.String, strict=False).fill_null("")
