"""An answer as an Excel workbook: a summary, and then a sheet for each table."""

import io
import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain, count, islice
from typing import Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range

from housesim.core.files import scratch_folder
from housesim.document.model import CommandResult, Document, Facts
from housesim.report.cells import TONES, CellWriter, shown
from housesim.report.sheets import Sheet, Value, sheets_of

ROWS_IN_A_SHEET = 1_048_575
"""Excel's limit, less the heading."""

_SUMMARY = "Summary"
_ACCENT, _MUTED = "#1D4F7C", "#56626E"
_ROWS_MEASURED = 2_000
_NARROWEST, _WIDEST, _WIDEST_HEADING = 9, 90, 18
_SUMMARY_WIDTHS = (38, 20, 80)
_LINE_HEIGHT, _TALLEST_ROW = 15, 409


def to_workbook(answer: CommandResult, warnings: Sequence[str], created: datetime) -> bytes:
    file = io.BytesIO()
    with scratch_folder() as scratch:
        # Each row goes to disk as it is written, or a million findings would take gigabytes.
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True})
        book.set_properties({"title": answer.document.kind, "author": "housesim", "created": created})
        cells = CellWriter(book)
        summary = _Summary(book.add_worksheet(_SUMMARY), cells)
        summary.open_with(answer.document, warnings)
        summary.heading("Sheets")
        for sheet in sheets_of(answer):
            for name, about in _write_table(book, cells, sheet):
                summary.link(name, about)
        summary.close_with(answer.document)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    return file.getvalue()


def _write_table(book: Any, cells: CellWriter, table: Sheet) -> Iterator[tuple[str, str]]:
    """Gives the name of each sheet that the table takes, and what is on it."""
    rows = iter(table.rows)
    first_rows = list(islice(rows, _ROWS_MEASURED))
    widths = _widths(table, first_rows)
    rows = chain(first_rows, rows)
    kinds = [column.kind for column in table.columns]
    for start in range(0, table.size or 1, ROWS_IN_A_SHEET):
        size = min(ROWS_IN_A_SHEET, table.size - start)
        sheet = book.add_worksheet(_unused_name(book, table.name))
        _write_heading(sheet, cells, table, widths)
        sheet.autofilter(0, 0, size, len(kinds) - 1)
        # An id such as 007 is text on purpose, and Excel need not flag it.
        sheet.ignore_errors({"number_stored_as_text": xl_range(0, 0, size, len(kinds) - 1)})
        for number, row in enumerate(islice(rows, size), 1):
            for place, value in enumerate(row):
                cells.value(sheet, number, place, value, kinds[place])
        part = f"Rows {start + 1:,} to {start + size:,} of {table.size:,}. " if size < table.size else ""
        yield sheet.name, part + table.about if size else "None."


def _unused_name(book: Any, name: str) -> str:
    # Excel keeps History for itself.
    taken = {"history", *(sheet.name.lower() for sheet in book.worksheets())}
    return next(each for each in chain([name], (f"{name} {n}" for n in count(2))) if each.lower() not in taken)


def _widths(table: Sheet, rows: Sequence[Sequence[Value]]) -> list[int]:
    widths = []
    for place, column in enumerate(table.columns):
        longest = max((len(shown(row[place], column.kind)) for row in rows), default=0)
        # A heading shares its cell with the filter's button, and a number too wide for its cell shows as ####.
        widths.append(min(max(_NARROWEST, min(len(column.label), _WIDEST_HEADING) + 4, longest + 3), _WIDEST))
    return widths


def _write_heading(sheet: Any, cells: CellWriter, table: Sheet, widths: Sequence[int]) -> None:
    lines = max(_lines(column.label, width - 3) for column, width in zip(table.columns, widths, strict=True))
    sheet.set_row(0, min(_LINE_HEIGHT * lines + 4, _TALLEST_ROW))
    look = {"bold": True, "font_color": "#FFFFFF", "bg_color": _ACCENT, "text_wrap": True}
    for place, (column, width) in enumerate(zip(table.columns, widths, strict=True)):
        sheet.set_column(place, place, width)
        alignment = {"align": "right", "indent": 2} if column.kind.is_numeric else {}
        cells.text(sheet, 0, place, column.label, **look, **alignment)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    _set_up_printing(sheet)


def _set_up_printing(sheet: Any) -> None:
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_footer("&L&A&RPage &P of &N")


def _lines(text: str, width: int) -> int:
    return sum(max(math.ceil(len(line) / width), 1) for line in text.split("\n"))


class _Summary:
    """The first sheet: all that the page says outside its tables and charts."""

    def __init__(self, sheet: Any, cells: CellWriter) -> None:
        self._sheet, self._cells = sheet, cells
        self._row = -1
        for place, width in enumerate(_SUMMARY_WIDTHS):
            sheet.set_column(place, place, width)
        sheet.hide_gridlines(2)
        sheet.freeze_panes(1, 0)
        _set_up_printing(sheet)

    def open_with(self, document: Document, warnings: Sequence[str]) -> None:
        self._row += 1
        self._sheet.set_row(self._row, 26)
        self._cells.text(self._sheet, self._row, 0, document.title, bold=True, font_size=16)
        self._line(None, f"{document.kind} · {document.subtitle}", font_color=_MUTED)
        self._row += 1
        if verdict := document.verdict:
            self._line(None, verdict.headline, bold=True, font_color=TONES[verdict.tone])
            for detail in verdict.details:
                self._line(None, detail)
        for warning in warnings:
            self._line("Warning", warning)
        self._row += 1
        for figure in document.figures:
            self._line(figure.label, figure.note, start=2, font_color=_MUTED, indent=1)
            self._cells.figure(self._sheet, self._row, 1, figure.value, bold=True, align="right")

    def heading(self, title: str) -> None:
        self._row += 2
        for place, text in enumerate((title, "", "")):
            self._cells.text(self._sheet, self._row, place, text, bold=True, font_size=12, font_color=_ACCENT, bottom=1)

    def link(self, name: str, about: str) -> None:
        self._line(name, about)
        style = self._cells.style(font_color=_ACCENT, underline=1)
        self._sheet.write_url(self._row, 0, f"internal:'{name}'!A1", style, name)

    def close_with(self, document: Document) -> None:
        for section in document.sections:
            blocks = [block for block in section.blocks if isinstance(block, str | Facts)]
            if blocks:
                self.heading(section.title)
            for block in blocks:
                if isinstance(block, str):
                    self._line(None, block)
                    continue
                if block.title:
                    self._line(None, block.title, bold=True)
                for label, text in block.entries.items():
                    self._line(label, text)

    def _line(self, label: str | None, text: str, start: int = 1, **look: Any) -> None:
        """Excel does not fit a row to merged cells, so its height is set here."""
        self._row += 1
        start, last = 0 if label is None else start, len(_SUMMARY_WIDTHS) - 1
        lines = max(_lines(text, sum(_SUMMARY_WIDTHS[start:])), _lines(label or "", _SUMMARY_WIDTHS[0]))
        self._sheet.set_row(self._row, min(_LINE_HEIGHT * lines + 1, _TALLEST_ROW))
        if label is not None:
            self._cells.text(self._sheet, self._row, 0, label, text_wrap=True)
        if start < last:
            self._sheet.merge_range(self._row, start, self._row, last, "", self._cells.style())
        self._cells.text(self._sheet, self._row, start, text, text_wrap=True, **look)
