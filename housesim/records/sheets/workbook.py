"""The sheets of an Excel workbook."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from housesim.records.sheets.headers import HeaderFinder
from housesim.records.sheets.lines import DELIMITERS
from housesim.records.sheets.rows import RowFinder, Rows
from housesim.records.sheets.workbook_survey import SheetSurvey, survey_workbook
from housesim.records.text import UnreadableError

_ROWS_AT_ONCE = 1 << 17
_CELL_EDGE = "\x1f"


def workbook_sheets(path: Path, finder: HeaderFinder) -> Iterator[tuple[str | None, Iterator[Rows]]]:
    """A lone sheet has no need of its name."""
    import fastexcel

    surveys = survey_workbook(path)
    try:
        workbook = fastexcel.read_excel(path.read_bytes())
    except fastexcel.FastExcelError:
        raise UnreadableError("is not a workbook that can be opened; save it again as xlsx") from None
    for name in workbook.sheet_names:
        rows = _sheet_rows(workbook, name, surveys.get(name, SheetSurvey()), finder)
        yield name if len(workbook.sheet_names) > 1 else None, rows


def _sheet_rows(workbook: Any, name: str, survey: SheetSurvey, finder: HeaderFinder) -> Iterator[Rows]:
    import fastexcel

    try:
        sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        columns = zip(sheet.to_polars(), sheet.selected_columns, strict=True)
        cells = pl.DataFrame([_as_shown(texts, column.absolute_index, survey) for texts, column in columns])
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


def _as_shown(cells: pl.Series, column: int, survey: SheetSurvey) -> pl.Series:
    """An error is no blank, and a cell that is merged downwards stands in each of its rows."""
    if faults := {row: words for row, words in survey.faults.get(column, {}).items() if row < len(cells)}:
        rows = sorted(faults)
        cells = cells.clone().scatter(rows, [faults[row] for row in rows])
    if merges := survey.merges.get(column):
        sources = np.arange(len(cells))
        for first, last in merges.items():
            sources[first : last + 1] = first
        cells = cells.fill_null(cells.gather(sources))
    return cells
