"""Looks through an OpenDocument spreadsheet (ods) for what fastexcel does not tell: extent, merges and hidden cells."""

from collections.abc import Mapping
from typing import IO
from xml.parsers import expat

from housesim.records.sheets.sheet_xml import SheetMetadata

CONTENT = "content.xml"

_MAX_HIDDEN_ROWS = 1 << 16


class _Scanner:
    def __init__(self) -> None:
        self.sheets: dict[str, SheetMetadata] = {}
        self._sheet = SheetMetadata()
        self._next_row = self._next_column = self._next_described = 1
        self._rows = range(0)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._start_cell(attributes)
        elif tag == "text:p":
            self._note_content()
        elif tag == "table:table-row":
            self._rows = range(self._next_row, self._next_row + _number(attributes, "rows-repeated"))
            self._next_row, self._next_column = self._rows.stop, 1
            if _is_hidden(attributes) and len(self._sheet.hidden_rows) < _MAX_HIDDEN_ROWS:
                self._sheet.hidden_rows += self._rows[:_MAX_HIDDEN_ROWS]
        elif tag == "table:table-column":
            columns = range(self._next_described, self._next_described + _number(attributes, "columns-repeated"))
            self._next_described = columns.stop
            self._sheet.hidden_columns += [columns] if _is_hidden(attributes) else []
        elif tag == "table:table":
            self._sheet = self.sheets.setdefault(attributes.get("table:name", ""), SheetMetadata())
            self._next_row = self._next_described = 1

    def _start_cell(self, attributes: Mapping[str, str]) -> None:
        column = self._next_column
        self._next_column += _number(attributes, "columns-repeated")
        if "table:formula" in attributes or any(name.startswith("office:") for name in attributes):
            self._note_content()
        if (height := _number(attributes, "rows-spanned")) > 1:
            self._sheet.merges.setdefault(column, {})[self._rows.start] = self._rows.start + height - 1

    def _note_content(self) -> None:
        self._sheet.rows = max(self._sheet.rows, self._rows.stop - 1)
        self._sheet.columns = max(self._sheet.columns, self._next_column - 1)


def scan_content(file: IO[bytes]) -> dict[str, SheetMetadata]:
    """Each sheet's metadata by name, from the archive's CONTENT. Raises ValueError if that is damaged."""
    scanner, parser = _Scanner(), expat.ParserCreate()
    parser.StartElementHandler = scanner.start
    try:
        parser.ParseFile(file)
    except expat.ExpatError as error:
        raise ValueError(str(error)) from None
    return scanner.sheets


def _number(attributes: Mapping[str, str], name: str) -> int:
    if (number := int(attributes.get(f"table:number-{name}", 1))) not in range(1, 1 << 31):
        raise ValueError(name)
    return number


def _is_hidden(attributes: Mapping[str, str]) -> bool:
    return attributes.get("table:visibility", "visible") != "visible"
