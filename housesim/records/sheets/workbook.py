"""The sheets of an Excel workbook."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from housesim.core.words import listed, quoted
from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.lines import DELIMITERS
from housesim.records.sheets.rows import RowFinder, Rows
from housesim.records.sheets.sheet_survey import SheetSurvey, column_numbers
from housesim.records.sheets.times import from_1904
from housesim.records.sheets.workbook_survey import WorkbookSurvey, survey_workbook
from housesim.records.text import UnreadableError

_ROWS_AT_ONCE = 1 << 17
_CELL_EDGE = "\x1f"
_TIME_FIELDS = ("time", "date", "gaming_day")
_MOST_NAMED = 5


def workbook_sheets(path: Path, finder: HeaderFinder) -> Iterator[tuple[str | None, Iterator[Rows], Sequence[str]]]:
    """Each sheet's name, rows and notes. A lone sheet has no need of its name."""
    import fastexcel

    survey = survey_workbook(path)
    try:
        workbook = fastexcel.read_excel(survey.content)
    except fastexcel.FastExcelError:
        raise UnreadableError("is not a workbook that can be opened; save it again as xlsx") from None
    for place, name in enumerate(workbook.sheet_names):
        notes = ["dates were read in Excel's 1904 date system"] if survey.dates_from_1904 and not place else []
        if name in survey.hidden_sheets:
            notes.append(f"sheet {quoted(name)} is hidden, and was read like any other")
        rows = _sheet_rows(workbook, name, survey, finder, notes)
        yield name if len(workbook.sheet_names) > 1 else None, rows, notes


def _sheet_rows(
    workbook: Any, name: str, survey: WorkbookSurvey, finder: HeaderFinder, notes: list[str]
) -> Iterator[Rows]:
    """Adds to `notes`."""
    import fastexcel

    sheet_survey = survey.sheets.get(name, SheetSurvey())
    try:
        sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        numbers = (column.absolute_index + 1 for column in sheet.selected_columns)
        columns = dict(zip(numbers, sheet.to_polars(), strict=True))
        cells = pl.DataFrame(
            [_unmerged(texts, sheet_survey.merges.get(number, {})) for number, texts in columns.items()]
        )
    except (fastexcel.FastExcelError, pl.exceptions.PolarsError, ValueError):
        raise UnreadableError("this sheet is damaged; open the workbook and save it again") from None
    notes += _notes_on_hidden_cells(name, columns, sheet_survey)
    # A CSV file that Excel opened with the wrong delimiter has each row in one cell.
    is_csv = cells.width == 1
    cutter = RowFinder(finder, DELIMITERS if is_csv else _CELL_EDGE, quoting=is_csv)
    tidied = pl.all().fill_null("").str.replace_all(f"[\r\n\ufeff{_CELL_EDGE}]", " ")
    for rows in cutter.rows(
        block.select(text=pl.concat_str(tidied, separator=_CELL_EDGE)).with_row_index("line", start + 1)
        for start in range(0, cells.height if cells.width else 0, _ROWS_AT_ONCE)
        for block in [cells[start : start + _ROWS_AT_ONCE]]
    ):
        yield _with_dates_from_1904(rows) if survey.dates_from_1904 and not is_csv else rows


def _unmerged(cells: pl.Series, merges: dict[int, int]) -> pl.Series:
    """A cell that is merged downwards stands in each of its rows."""
    if not merges:
        return cells
    sources = np.arange(len(cells))
    for first, last in merges.items():
        sources[first - 1 : last] = first - 1
    return cells.fill_null(cells.gather(sources))


def _with_dates_from_1904(rows: Rows) -> Rows:
    places = {place for field in _TIME_FIELDS for place in rows.header.places.get(field, ())}
    return replace(rows, cells=rows.cells.with_columns(**{str(each): from_1904(pl.col(str(each))) for each in places}))


def _notes_on_hidden_cells(sheet: str, columns: dict[int, pl.Series], survey: SheetSurvey) -> Iterator[str]:
    """An empty row or column hides nothing."""
    rows: list[int] = []
    if survey.hidden_rows and columns:
        is_filled = pl.select(pl.any_horizontal(texts.is_not_null() for texts in columns.values())).to_series()
        rows = np.intersect1d(is_filled.arg_true() + 1, survey.hidden_rows).tolist()
    letters = [
        name
        for name, number in (column_numbers().items() if survey.hidden_columns else ())
        if number in columns and columns[number].count() and any(number in each for each in survey.hidden_columns)
    ]
    for noun, names in (("row", rows), ("column", letters)):
        more = [f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else []
        named = f"{listed([*map(str, names[:_MOST_NAMED]), *more])} of sheet {quoted(sheet)}" if names else ""
        if len(names) == 1:
            yield f"{noun} {named} is hidden, and was read like any other"
        elif names:
            yield f"{noun}s {named} are hidden, and were read like any others"
