"""The sheets of a file, whatever its format."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from housesim.records.formats import SheetFormat
from housesim.records.sheets.error_cells import with_errors_rejected
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.lines import DELIMITERS, text_lines
from housesim.records.sheets.parquet import parquet_rows
from housesim.records.sheets.rows import RowFinder, Rows
from housesim.records.sheets.workbook import workbook_sheets


@dataclass(frozen=True)
class Sheet:
    name: str | None
    """Only in a workbook of several sheets."""
    is_typed: bool
    """Whether its numbers were stored as numbers, and so come with a decimal point."""
    parts: Iterator[Rows]
    notes: Sequence[str] = ()
    """Sentences with no file name and no full stop. They are complete once `parts` has been read to its end."""


def sheets_of(path: Path, format: SheetFormat, finder: HeaderFinder, advance: Callable[[int], None]) -> Iterator[Sheet]:
    if format not in (SheetFormat.TEXT, SheetFormat.PARQUET):
        for name, parts, notes in workbook_sheets(path, finder):
            yield Sheet(name, True, map(with_errors_rejected, parts), notes)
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
    """Cuts the next block on another core while this one is taken in."""
    coming = pool.submit(next, parts, None)
    while (rows := coming.result()) is not None:
        coming = pool.submit(next, parts, None)
        yield rows
