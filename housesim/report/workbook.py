"""A command's result as an Excel workbook: a summary, and then a sheet for each table."""

import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from itertools import chain, count, islice
from typing import TYPE_CHECKING, Any

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.utility import xl_range

from housesim.core.files import scratch_folder
from housesim.core.words import Labeled, sentence_case
from housesim.document.model import CommandResult, Document, Facts, FormColumns, Formula, SignOff, Worksheet
from housesim.document.tables import Cell, Column, Kind, Sampled, Status, Table, Tone

if TYPE_CHECKING:
    import polars as pl

Value = Cell | date

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?P<time> \d\d:\d\d(:\d\d)?)?")
_LONGEST_NAME = 27
"""Excel allows 31 characters, and a sheet that runs on needs some for its number."""


@dataclass(frozen=True)
class Sheet:
    """One table, whole, as a worksheet will hold it. `size` is its number of rows."""

    name: str
    about: str
    columns: Sequence[Column]
    size: int
    rows: Iterable[Sequence[Value]]
    form: FormColumns | None = None


def sheets_of(result: CommandResult) -> Iterator[Sheet]:
    """The worksheets for a result's tables. Those that share a name are one sheet, as they are one CSV file.

    Each level of total, which a table's scope gives as `by`, also has its own, so that a column can be summed. The
    sheets with every level then come last.
    """
    for name, frame in result.frames.items():
        columns = [_frame_column(series) for series in frame.iter_columns()]
        form = result.forms.get(name)
        about = form.about if form else "Every row, where the page may show only the first."
        yield Sheet(_sheet_name(name), about, columns, frame.height, frame.iter_rows(), form)
    groups: dict[str, tuple[str, list[Table]]] = {}
    every_level: dict[str, tuple[str, list[Table]]] = {}
    shown = [(each, table) for each in result.document.sections for table in each.blocks if isinstance(table, Table)]
    names = {table.name for _, table in shown}
    for section, table in shown:
        # A table that holds only its first rows is one of the frames.
        if table.in_workbook and table.full_size is None and table.name not in result.frames:
            name = own = table.name or table.title or section.title
            if level := table.scopes[0].get("by"):
                every_level.setdefault(name, (section.title, []))[1].append(table)
                own = f"{name.removesuffix('_by')}_by_{level}"
            if not (level and own in names):
                groups.setdefault(own, (section.title, []))[1].append(table)
    for name, (section_title, tables) in groups.items():
        yield _joined(name, section_title, tables)
    for name, (section_title, tables) in every_level.items():
        about = "Every level of total in one sheet. Choose one in the column By before you sum a column."
        yield replace(_joined(name, section_title, tables), about=about)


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
    return sentence_case(" ".join(re.findall(r"[A-Za-z0-9]+", name)))[:_LONGEST_NAME].strip() or "Table"


TONES = {
    Tone.GOOD: "#17663A",
    Tone.UNSURE: "#7D5400",
    Tone.BAD: "#A42020",
    Tone.BLUE: "#1D4F9C",
    Tone.PURPLE: "#6B2D90",
}

_NUMBER_FORMATS = {
    Kind.NUMBER: "#,##0.0000",
    Kind.RATE: "#,##0.0000%",
    Kind.PROBABILITY: "0.00000000",
    Kind.SCORE: "+0.00;-0.00;0.00",
    Kind.SHARE: "#,##0.00%",
    Kind.CHANCE: "#,##0.00%",
    Kind.MEAN: "#,##0.00",
    Kind.VALUE: "0.000000",
}
# Excel's limits. Its calendar is wrong before March 1900.
_MAX_DIGITS = 15
_LONGEST_TEXT = 32_767
_FIRST_DAY = date(1900, 3, 1)
_FIGURE = re.compile(r"(?P<sign>[-+]?)(?P<unit>[$€£¥]?)(?P<digits>\d{1,3}(,\d{3})*(\.(?P<places>\d+))?)(?P<rate>%?)")


class CellWriter:
    """Writes a workbook's cells: a number as a number, a date as a date, and text only ever as text."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}

    def style(self, **properties: Any) -> Any:
        """The workbook's one format with these properties."""
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format({"valign": "top", **properties})
        return self._formats[key]

    def text(self, sheet: Any, row: int, column: int, text: str, **properties: Any) -> None:
        """Write text that Excel can never take for a formula."""
        # With the prefix, a cell that starts with = stays text even after it is edited.
        style = self.style(**properties, quote_prefix=text.startswith(("=", "+", "-", "@")))
        text = text.encode(errors="replace").decode()
        if len(text) > _LONGEST_TEXT:
            text = text[: _LONGEST_TEXT - 1] + "…"
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would pass this into the file as XML.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, column, text, style)

    def value(self, sheet: Any, row: int, column: int, value: Value | Formula, kind: Kind, **look: Any) -> None:
        """Write a table's cell, in the number format of its column's `kind`."""
        if value is None or value == "":
            return
        if isinstance(value, Formula):
            style = self.style(**look, num_format=_number_format(value.value, kind))
            sheet.write_formula(row, column, value.text, style, float(value.value))
        elif isinstance(value, Status):
            self.text(sheet, row, column, value.label, bold=True, font_color=TONES[value.tone])
        elif isinstance(value, Labeled | str):
            self.text(sheet, row, column, kind.show(value), align="right" if kind.is_numeric else "left", **look)
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value, self.style())
        elif isinstance(value, date):
            self._date(sheet, row, column, value)
        elif kind is Kind.FRACTION or not _is_held_exactly(value):
            self.text(sheet, row, column, shown(value, kind), align="right", **look)
        else:
            number = value if isinstance(value, int | Decimal) else float(value)
            sheet.write_number(row, column, number, self.style(**look, num_format=_number_format(value, kind)))

    def figure(self, sheet: Any, row: int, column: int, text: str, **properties: Any) -> None:
        """Write a headline figure as a number if it can be read back from its text, and otherwise as text."""
        found = _FIGURE.fullmatch(text)
        number = found and Decimal(found["sign"] + found["digits"].replace(",", ""))
        if found is None or number is None or not _is_held_exactly(number):
            self.text(sheet, row, column, text, **properties)
            return
        unit = f'"{found["unit"]}"' if found["unit"] else ""
        pattern = f"{unit}{_with_places(len(found['places'] or ''))}{found['rate']}"
        style = self.style(**properties, num_format=pattern)
        sheet.write_number(row, column, number / 100 if found["rate"] else number, style)

    def _date(self, sheet: Any, row: int, column: int, moment: date) -> None:
        if moment.toordinal() < _FIRST_DAY.toordinal():
            self.text(sheet, row, column, str(moment))
        elif isinstance(moment, datetime):
            sheet.write_datetime(row, column, moment.replace(tzinfo=None), self.style(num_format="yyyy-mm-dd hh:mm:ss"))
        else:
            sheet.write_datetime(row, column, moment, self.style(num_format="yyyy-mm-dd"))


def shown(value: Value, kind: Kind) -> str:
    """A cell's value as a page would show it."""
    if isinstance(value, date) or (not kind.is_numeric and isinstance(value, int | float | Fraction)):
        return str(value)
    return kind.show(value)


def _is_held_exactly(number: int | float | Decimal | Fraction) -> bool:
    """Excel would round the cents off a longer amount, so that goes in as text."""
    if isinstance(number, int | Decimal):
        return len("".join(map(str, Decimal(number).as_tuple().digits)).rstrip("0")) <= _MAX_DIGITS
    return math.isfinite(number)


def _number_format(number: int | float | Decimal | Fraction, kind: Kind) -> str:
    if isinstance(number, Decimal):
        return _with_places(max(-int(number.as_tuple().exponent), 0))
    if isinstance(number, Sampled):
        return _with_places(number.places(100)) + "%" if kind.is_rate else _with_places(number.places())
    is_whole = number == int(number)
    if kind is Kind.COUNT:
        return _with_places(0 if is_whole else 1)
    if kind is Kind.MULTIPLE:
        digits = "#,##0" if is_whole else "#,##0.0###"
        return f"+{digits};-{digits};0"
    return _NUMBER_FORMATS.get(kind, "0" if is_whole else "General")


def _with_places(places: int) -> str:
    return f"#,##0.{'0' * places}" if places else "#,##0"


ROWS_IN_A_SHEET = 1_048_575
"""Excel's limit, less the heading."""

_SUMMARY, _BLANK = "Summary", "_" * 20
_ACCENT, _MUTED = "#1D4F7C", "#56626E"
_ROWS_MEASURED = 2_000
_NARROWEST, _WIDEST, _WIDEST_HEADING = 9, 90, 18
_SUMMARY_WIDTHS = (38, 20, 80)
_LINE_HEIGHT, _TALLEST_ROW = 15, 409
_LABEL_WIDTH, _FIGURE_WIDTH = 44, 23
_MENU_WIDTH, _INPUT_WIDTH = 13, 30
_INPUT: dict[str, Any] = {"font_color": "#0000FF", "bg_color": "#FFF8DC"}
_ROW_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "title": {"bold": True, "font_size": 12, "font_color": _ACCENT},
    "note": {"font_color": _MUTED, "text_wrap": True},
    "heading": {"bold": True, "font_color": "#FFFFFF", "bg_color": _ACCENT},
    "total": {"bold": True},
}


def to_workbook(result: CommandResult, warnings: Sequence[str], created: datetime) -> bytes:
    """Render a command's result as the bytes of an .xlsx file."""
    file = io.BytesIO()
    with scratch_folder() as scratch:
        # Each row goes to disk as it is written, or a million findings would take gigabytes.
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": str(scratch), "use_zip64": True})
        book.set_properties({"title": result.document.kind, "author": "housesim", "created": created})
        cells = CellWriter(book)
        summary = _Summary(book.add_worksheet(_SUMMARY), cells)
        summary.open_with(result.document, warnings)
        summary.heading("Sheets")
        for worksheet in result.document.worksheets:
            summary.link(_write_worksheet(book, cells, worksheet), worksheet.about)
        for sheet in sheets_of(result):
            for name, about in _write_table(book, cells, sheet):
                summary.link(name, about)
        summary.close_with(result.document)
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
        inputs = _set_up_form(sheet, table, size)
        for number, row in enumerate(islice(rows, size), 1):
            for place, value in enumerate(row):
                if place in inputs:
                    # As text, a reason such as 3/4 is not turned into a date when it is typed.
                    cells.text(sheet, number, place, str(value or ""), **_INPUT, num_format="@")
                else:
                    cells.value(sheet, number, place, value, kinds[place])
        part = f"Rows {start + 1:,} to {start + size:,} of {table.size:,}. " if size < table.size else ""
        yield sheet.name, part + table.about if size else "None."


def _set_up_form(sheet: Any, table: Sheet, size: int) -> list[int]:
    """Give each column that is to be filled in its room and its menu. Gives their places."""
    choices = table.form.choices if table.form else {}
    places = {place: choices[column.key] for place, column in enumerate(table.columns) if column.key in choices}
    for place, menu in places.items():
        sheet.set_column(place, place, _MENU_WIDTH if menu else _INPUT_WIDTH)
        if menu and size:
            sheet.data_validation(1, place, size, place, {"validate": "list", "source": list(menu)})
    return list(places)


def _write_worksheet(book: Any, cells: CellWriter, worksheet: Worksheet) -> str:
    """Gives the name that the sheet takes."""
    sheet = book.add_worksheet(_unused_name(book, _sheet_name(worksheet.name)))
    width = max(len(row.cells) for row in worksheet.rows)
    sheet.set_column(0, 0, _LABEL_WIDTH)
    sheet.set_column(1, width - 1, _FIGURE_WIDTH)
    sheet.hide_gridlines(2)
    _set_up_printing(sheet)
    for number, row in enumerate(worksheet.rows):
        if row.style == "note":
            lines = _lines(str(row.cells[0][0]), _LABEL_WIDTH + _FIGURE_WIDTH * (width - 1))
            sheet.set_row(number, _LINE_HEIGHT * lines + 1)
            sheet.merge_range(number, 0, number, width - 1, "", cells.style())
        for place, (cell, kind) in enumerate(row.cells):
            cells.value(sheet, number, place, cell, kind, **(_INPUT if place in row.inputs else _ROW_STYLES[row.style]))
    return str(sheet.name)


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
        for section in document.shown_sections:
            blocks = [block for block in section.blocks if isinstance(block, str | Facts | SignOff)]
            if blocks:
                self.heading(section.title)
            for block in blocks:
                if isinstance(block, str):
                    self._line(None, block)
                    continue
                if isinstance(block, SignOff):
                    for role, name in block.names.items():
                        self._line(role, f"{name or _BLANK}    Signature: {_BLANK}    Date: {_BLANK}")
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
