"""The sheets of an Excel workbook."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.lines import DELIMITERS
from housesim.records.sheets.rows import RowFinder, Rows
from housesim.records.text import UnreadableError

LARGEST_WORKBOOK_BYTES = 1 << 30
MOST_CELLS_IN_A_SHEET = 40_000_000

_ROWS_AT_ONCE = 1 << 17
_CELL_EDGE = "\x1f"


def workbook_sheets(path: Path, finder: HeaderFinder) -> Iterator[tuple[str | None, Iterator[Rows]]]:
    """A lone sheet has no need of its name."""
    import fastexcel

    _refuse_vast_workbook(path)
    try:
        workbook = fastexcel.read_excel(path.read_bytes())
    except fastexcel.FastExcelError:
        raise UnreadableError("is not a workbook that can be opened; save it again as xlsx") from None
    for name in workbook.sheet_names:
        yield name if len(workbook.sheet_names) > 1 else None, _sheet_rows(workbook, name, finder)


def _sheet_rows(workbook: Any, name: str, finder: HeaderFinder) -> Iterator[Rows]:
    import fastexcel

    try:
        cells = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError, ValueError):
        raise UnreadableError("this sheet is damaged; open the workbook and save it again") from None
    cutter = RowFinder(finder, _CELL_EDGE, quoting=False)
    if cells.width == 1:
        # A CSV file that Excel opened with the wrong delimiter has each row in one cell.
        cutter = RowFinder(finder, DELIMITERS, quoting=True)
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
