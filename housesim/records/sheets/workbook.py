"""Looks through a workbook's zip archive before its cells are read, and makes it fit for fastexcel to read."""

import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import polars as pl

from housesim.core.words import listed, quoted
from housesim.records.formats import OLD_WORKBOOK
from housesim.records.sheets.delimited import DELIMITERS
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.open_document import CONTENT, scan_content
from housesim.records.sheets.rows import DAMAGED_CELL, RowFinder, Rows
from housesim.records.sheets.sheet_xml import SheetMetadata, column_numbers, pieces_of, rewritten
from housesim.records.sheets.times import from_1904
from housesim.records.text import UnreadableError

LARGEST_WORKBOOK_BYTES = 1 << 30
MAX_CELLS_IN_A_SHEET = 40_000_000

_LARGEST_INDEX_BYTES = 8 << 20
_INDEX = "xl/workbook.xml"
_TRUE = ("1", "true")
_ROWS_AT_ONCE = 1 << 17
_CELL_EDGE = "\x1f"
_TIME_FIELDS = ("time", "date", "gaming_day")
_MAX_NAMED = 5
_LOCKED = "is a damaged or password-protected workbook; save it as xlsx, with no password"
_ERRORS = {"NA": "#N/A", "Div0": "#DIV/0!", "Name": "#NAME?", "Null": "#NULL!", "Num": "#NUM!", "Ref": "#REF!"}
_ERROR = re.compile(r"Error\((\w+)\)")
_DURATION = re.compile(r"PT(\d+)H(\d\d?)M(\d\d?)(\.\d+)?S")


@dataclass(frozen=True)
class WorkbookMetadata:
    """A scanned workbook: the bytes for fastexcel to read, each sheet's metadata, hidden sheets and the date system."""

    content: bytes
    """The file, or a copy of it in which the unusual cells are rewritten."""
    sheets: dict[str, SheetMetadata]
    hidden_sheets: set[str]
    dates_from_1904: bool
    is_xlsx: bool = True


def scan_workbook(path: Path) -> WorkbookMetadata:
    """Check a workbook and collect its metadata, rewriting the cells of an xlsx that fastexcel would drop or fail on.

    Raises UnreadableError if the file is damaged, too large or not an xlsx, xls or ods workbook.
    """
    try:
        with path.open("rb") as file:
            if file.read(len(OLD_WORKBOOK)) == OLD_WORKBOOK:
                return _old_workbook(path)
        with zipfile.ZipFile(path) as archive:
            is_ods = CONTENT in archive.namelist()
            if not (is_ods or any(name.startswith("xl/workbook") for name in archive.namelist())):
                raise UnreadableError("is a zip archive, but no Excel workbook; unpack it, or save it as xlsx")
            if not is_ods and _INDEX not in archive.namelist():
                raise UnreadableError("is a binary workbook; save it as xlsx")
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WORKBOOK_BYTES:
                limit = f"unpacks to more than the limit of {LARGEST_WORKBOOK_BYTES >> 30} GB"
                raise UnreadableError(f"{limit}; export it as CSV, or split it")
            return _scan_open_document(archive, path) if is_ods else _scan_archive(archive, path)
    except UnreadableError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        EOFError,
        OSError,
        LookupError,
        RuntimeError,
        ValueError,
    ):
        raise UnreadableError("is a damaged workbook; save it again as xlsx") from None


def _old_workbook(path: Path) -> WorkbookMetadata:
    if path.stat().st_size > LARGEST_WORKBOOK_BYTES:
        raise UnreadableError(f"is over the limit of {LARGEST_WORKBOOK_BYTES >> 30} GB; export it as CSV, or split it")
    return WorkbookMetadata(path.read_bytes(), {}, set(), False, is_xlsx=False)


def _scan_open_document(archive: zipfile.ZipFile, path: Path) -> WorkbookMetadata:
    with archive.open(CONTENT) as file:
        sheets = scan_content(file)
    # All the sheets of an ods are held at once.
    _check_extent(sum(each.rows * each.columns for each in sheets.values()))
    return WorkbookMetadata(path.read_bytes(), sheets, set(), False, is_xlsx=False)


def _check_extent(cells: int) -> None:
    """A sheet is held whole, as a rectangle, so a small file could ask for more memory than there is."""
    if cells > MAX_CELLS_IN_A_SHEET:
        limit = f"has a sheet that spans more than the limit of {MAX_CELLS_IN_A_SHEET:,} cells"
        raise UnreadableError(f"{limit}; clear what lies far from the table, or export it as CSV")


def _scan_archive(archive: zipfile.ZipFile, path: Path) -> WorkbookMetadata:
    members = dict(_sheet_members(archive))
    scanned = {name: _scan_member(archive, name, name in members.values()) for name in archive.namelist()}
    # A program that cannot calculate, such as XlsxWriter, saves 0 for every formula and asks Excel to calculate them.
    zeros_are_unsaved = _is_set(archive, "calcPr", "fullCalcOnLoad") and not any(
        each.has_results for each in scanned.values()
    )
    unfit = {
        name for name, each in scanned.items() if each.has_unusual_cells or (each.has_formulas and zeros_are_unsaved)
    }
    return WorkbookMetadata(
        _rewritten_copy(archive, unfit, zeros_are_unsaved) if unfit else path.read_bytes(),
        {sheet: scanned[member] for sheet, member in members.items()},
        {each["name"] for each in _elements(archive, _INDEX, "sheet") if each.get("state", "visible") != "visible"},
        _is_set(archive, "workbookPr", "date1904"),
    )


def _elements(archive: zipfile.ZipFile, member: str, tag: str) -> list[dict[str, str]]:
    with archive.open(member) as file:
        found = ElementTree.fromstring(file.read(_LARGEST_INDEX_BYTES)).iterfind(f".//{{*}}{tag}")
    return [{key.rpartition("}")[2]: value for key, value in each.attrib.items()} for each in found]


def _is_set(archive: zipfile.ZipFile, tag: str, setting: str) -> bool:
    return any(each.get(setting) in _TRUE for each in _elements(archive, _INDEX, tag))


def _sheet_members(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    targets = {link["Id"]: link["Target"] for link in _elements(archive, "xl/_rels/workbook.xml.rels", "Relationship")}
    members = {name.lower(): name for name in archive.namelist()}
    for sheet in _elements(archive, _INDEX, "sheet"):
        target = targets[sheet["id"]].lower().removeprefix("/").removeprefix("xl/")
        yield sheet["name"], members[f"xl/{target}"]


def _scan_member(archive: zipfile.ZipFile, member: str, is_sheet: bool) -> SheetMetadata:
    """Reads every member to its end, which also proves that it is whole and no larger than it says."""
    metadata = SheetMetadata()
    with archive.open(member) as file:
        for pieces in pieces_of(file) if is_sheet else ():
            metadata.add(pieces)
            _check_extent(metadata.rows * metadata.columns)
        while file.read(8 << 20):
            pass
    return metadata


def _rewritten_copy(archive: zipfile.ZipFile, unfit: set[str], zeros_are_unsaved: bool) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for member in dict.fromkeys(archive.namelist()):
            with archive.open(member) as source, copy.open(member, "w", force_zip64=True) as target:
                if member in unfit:
                    target.writelines(rewritten(pieces, zeros_are_unsaved) for pieces in pieces_of(source))
                else:
                    shutil.copyfileobj(source, target)
    return content.getvalue()


def workbook_sheets(path: Path, finder: HeaderFinder) -> Iterator[tuple[str, list[str], Iterator[Rows], list[str]]]:
    """Yield each worksheet's name, the names of all, its rows, and notes for the user."""
    import fastexcel

    metadata = scan_workbook(path)
    try:
        workbook = fastexcel.read_excel(metadata.content)
    except fastexcel.FastExcelError:
        if metadata.content.startswith(OLD_WORKBOOK):
            raise UnreadableError(_LOCKED) from None
        raise UnreadableError("is not a workbook that can be opened; save it again as xlsx") from None
    for place, name in enumerate(workbook.sheet_names):
        notes = ["dates were read in Excel's 1904 date system"] if metadata.dates_from_1904 and not place else []
        rows = _sheet_rows(workbook, name, metadata, finder, notes)
        yield name, workbook.sheet_names, rows, notes


def _sheet_rows(
    workbook: Any, name: str, metadata: WorkbookMetadata, finder: HeaderFinder, notes: list[str]
) -> Iterator[Rows]:
    """Yield a worksheet's rows, and append to `notes` if any rows or columns are hidden."""
    import fastexcel

    sheet_metadata = metadata.sheets.get(name, SheetMetadata())
    try:
        sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if name in metadata.hidden_sheets or sheet.visible != "visible":
            notes.append(f"sheet {quoted(name)} is hidden, and was read like any other")
        numbers = (column.absolute_index + 1 for column in sheet.selected_columns)
        columns = dict(zip(numbers, sheet.to_polars() if metadata.is_xlsx else _with_errors(sheet), strict=True))
        cells = pl.DataFrame(
            [_unmerged(texts, sheet_metadata.merges.get(number, {})) for number, texts in columns.items()]
        )
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError, ValueError):
        raise UnreadableError("this sheet is damaged; open the workbook and save it again") from None
    notes += _notes_on_hidden_cells(name, columns, sheet_metadata)
    # A CSV file that Excel opened with the wrong delimiter has each row in one cell.
    is_csv = cells.width == 1
    row_finder = RowFinder(finder, DELIMITERS if is_csv else _CELL_EDGE, quoting=is_csv)
    tidied = pl.all().fill_null("").str.replace_all(f"[\r\n\ufeff{_CELL_EDGE}]", " ")
    for rows in row_finder.rows(
        block.select(text=pl.concat_str(tidied, separator=_CELL_EDGE)).with_row_index("line", start + 1)
        for start in range(0, cells.height if cells.width else 0, _ROWS_AT_ONCE)
        for block in [cells[start : start + _ROWS_AT_ONCE]]
    ):
        yield _with_dates_from_1904(rows) if metadata.dates_from_1904 and not is_csv else rows


def _with_errors(sheet: Any) -> list[pl.Series]:
    """The columns of an xls or ods sheet, with the error values and times of day that fastexcel leaves blank."""
    batch, errors = sheet.to_arrow_with_errors()
    texts: dict[int, dict[int, str]] = {}
    for error in errors.errors if errors else ():
        row, column = error.offset_position
        if clock := _DURATION.search(error.detail):
            text = f"{int(clock[1]):02}:{int(clock[2]):02}:{int(clock[3]):02}"
        else:
            text = _ERRORS.get(name[1], "#VALUE!") if (name := _ERROR.search(error.detail)) else DAMAGED_CELL
        texts.setdefault(column, {})[row] = text
    columns = [
        pl.Series(name, column, pl.String) for name, column in zip(batch.schema.names, batch.columns, strict=True)
    ]
    for column, by_row in texts.items():
        columns[column].scatter(list(by_row), list(by_row.values()))
    return columns


def _unmerged(cells: pl.Series, merges: dict[int, int]) -> pl.Series:
    """A column with each vertically merged cell repeated in all of its rows."""
    if not merges:
        return cells
    sources = np.arange(len(cells))
    for first, last in merges.items():
        sources[first - 1 : last] = first - 1
    return cells.fill_null(cells.gather(sources))


def _with_dates_from_1904(rows: Rows) -> Rows:
    places = {place for field in _TIME_FIELDS for place in rows.header.places.get(field, ())}
    return replace(rows, cells=rows.cells.with_columns(**{str(each): from_1904(pl.col(str(each))) for each in places}))


def _notes_on_hidden_cells(sheet: str, columns: dict[int, pl.Series], metadata: SheetMetadata) -> Iterator[str]:
    """Notes that name a sheet's hidden rows and columns, except the empty ones."""
    rows: list[int] = []
    if metadata.hidden_rows and columns:
        is_filled = pl.select(pl.any_horizontal(texts.is_not_null() for texts in columns.values())).to_series()
        rows = np.intersect1d(is_filled.arg_true() + 1, metadata.hidden_rows).tolist()
    letters = [
        name
        for name, number in (column_numbers().items() if metadata.hidden_columns else ())
        if number in columns and columns[number].count() and any(number in each for each in metadata.hidden_columns)
    ]
    for noun, names in (("row", rows), ("column", letters)):
        more = [f"{len(names) - _MAX_NAMED:,} more"] if len(names) > _MAX_NAMED else []
        named = f"{listed([*map(str, names[:_MAX_NAMED]), *more])} of sheet {quoted(sheet)}" if names else ""
        if len(names) == 1:
            yield f"{noun} {named} is hidden, and was read like any other"
        elif names:
            yield f"{noun}s {named} are hidden, and were read like any others"
