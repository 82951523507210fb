"""The sheets of a file, whatever its format."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import polars as pl

from housesim.records.formats import SheetFormat
from housesim.records.sheets.delimited import DELIMITERS, text_lines
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.json_rows import json_tables
from housesim.records.sheets.rows import NoHeaderError, RowFinder, Rows, with_errors_rejected
from housesim.records.sheets.workbook import workbook_sheets
from housesim.records.text import UnreadableError

_ROWS_AT_ONCE = 1 << 17
_ROWS_TO_GUESS_FROM = 200
_UNNAMED_PANDAS_INDEX = re.compile(r"^__index_level_\d+__$")


@dataclass(frozen=True)
class Sheet:
    """One table of rows, read in `parts`: a worksheet, or a whole delimited text or Parquet file."""

    name: str | None
    """The worksheet's name, or None unless it is in a workbook of several sheets."""
    is_typed: bool
    """Whether its numbers were stored as numbers, and so come with a decimal point."""
    parts: Iterator[Rows]
    notes: Sequence[str] = ()
    """Notes for the user, without a file name or a final period. Complete once `parts` has been read to its end."""
    own_name: str | None = None
    """The worksheet's name, even if it is the only one."""
    neighbors: Sequence[str] = ()
    """The names of all the sheets in its workbook."""


def sheets_of(path: Path, format: SheetFormat, finder: HeaderFinder, advance: Callable[[int], None]) -> Iterator[Sheet]:
    """Yield each sheet of a text, workbook, JSON or Parquet file. `advance` is called with each count of bytes read."""
    if format is SheetFormat.WORKBOOK:
        for name, names, parts, notes in workbook_sheets(path, finder):
            yield Sheet(name if len(names) > 1 else None, True, map(with_errors_rejected, parts), notes, name, names)
    elif format is SheetFormat.JSON:
        for table in json_tables(path):
            yield Sheet(table.name, True, map(with_errors_rejected, table.rows(finder)), table.notes, table.name)
    if format not in (SheetFormat.TEXT, SheetFormat.PARQUET):
        advance(path.stat().st_size)
        return
    if format is SheetFormat.TEXT:
        parts = RowFinder(finder, DELIMITERS, quoting=True).rows(text_lines(path, advance))
    else:
        parts = parquet_rows(path, finder, advance)
    # The pool is held here so that it ends with the caller's loop, also when the caller stops at a fault.
    with ThreadPoolExecutor(1) as pool:
        yield Sheet(None, format is SheetFormat.PARQUET, _read_ahead(map(with_errors_rejected, parts), pool))


def _read_ahead(parts: Iterator[Rows], pool: ThreadPoolExecutor) -> Iterator[Rows]:
    """Yield `parts`, preparing the next block in another thread while the caller handles this one."""
    coming = pool.submit(next, parts, None)
    while (rows := coming.result()) is not None:
        coming = pool.submit(next, parts, None)
        yield rows


def parquet_rows(path: Path, finder: HeaderFinder, advance: Callable[[int], None]) -> Iterator[Rows]:
    """Yield a Parquet file's rows as text, with the line numbers that they would have in a CSV file.

    Arrow reads the file, since a damaged one can crash Polars.
    """
    import pyarrow
    from pyarrow import parquet

    from housesim.records.sheets.parquet_text import column_text

    line, size = 2, path.stat().st_size
    try:
        with path.open("rb") as file:
            # In nanoseconds, an INT96 time after the year 2262 would wrap round to another date.
            reader = parquet.ParquetFile(file, coerce_int96_timestamp_unit="ms", page_checksum_verification=True)
            headings = [_UNNAMED_PANDAS_INDEX.sub("", name) for name in reader.schema_arrow.names]
            header = finder.header_of(headings)
            if header is None or (header.fault and not header.lacks):
                unknown = "has no columns such as player_cards or opener; name its own in a --columns file"
                first = islice(reader.iter_batches(_ROWS_TO_GUESS_FROM, use_threads=False), 1)
                opening = [row for batch in first for row in zip(*map(column_text, batch.columns), strict=True)]
                raise NoHeaderError(str(header.fault) if header else unknown, 1, False, [headings, *opening])
            for batch in reader.iter_batches(_ROWS_AT_ONCE, use_threads=False):
                batch.validate(full=True)
                cells = pl.DataFrame({str(place): column_text(column) for place, column in enumerate(batch.columns)})
                yield Rows(header, cells.with_row_index("line", line).with_columns(fault=pl.lit(None, pl.String)))
                line += cells.height
                advance(size * cells.height // max(reader.metadata.num_rows, 1))
    except pyarrow.ArrowNotImplementedError as error:
        feature = str(error).partition("\n")[0]
        reason = f"uses a part of Parquet that housesim cannot read ({feature}); export it as CSV"
        raise UnreadableError(reason, line if line > 2 else None) from None
    except MemoryError:
        raise
    except (pyarrow.ArrowException, OSError, UnicodeError, pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise UnreadableError("is a damaged Parquet file; export it again", line if line > 2 else None) from None
