"""Writes one value to one cell of a workbook: a number as a number, a date as a date, and text only ever as text."""

import math
import re
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

from housesim.core.words import Labeled
from housesim.document.tables import Kind, Status, Tone
from housesim.report.sheets import Value

TONES = {Tone.GOOD: "#17663A", Tone.UNSURE: "#7D5400", Tone.BAD: "#A42020"}

_NUMBER_FORMATS = {
    Kind.NUMBER: "#,##0.0000",
    Kind.RATE: "#,##0.0000%",
    Kind.PROBABILITY: "0.00000000",
    Kind.SCORE: "+0.00;-0.00;0.00",
    Kind.SHARE: "#,##0.00%",
    Kind.CHANCE: "#,##0.00%",
    Kind.MEAN: "#,##0.00",
}
# Excel's limits. Its calendar is wrong before March 1900.
_MOST_DIGITS = 15
_LONGEST_TEXT = 32_767
_FIRST_DAY = date(1900, 3, 1)
_FIGURE = re.compile(r"(?P<sign>[-+]?)(?P<unit>[$€£¥]?)(?P<digits>\d{1,3}(,\d{3})*(\.(?P<places>\d+))?)(?P<rate>%?)")


class CellWriter:
    def __init__(self, book: Any) -> None:
        self._book = book
        self._formats: dict[tuple[tuple[str, Any], ...], Any] = {}

    def style(self, **properties: Any) -> Any:
        key = tuple(properties.items())
        if key not in self._formats:
            self._formats[key] = self._book.add_format({"valign": "top", **properties})
        return self._formats[key]

    def text(self, sheet: Any, row: int, column: int, text: str, **properties: Any) -> None:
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

    def value(self, sheet: Any, row: int, column: int, value: Value, kind: Kind) -> None:
        if value is None or value == "":
            return
        if isinstance(value, Status):
            self.text(sheet, row, column, value.label, bold=True, font_color=TONES[value.tone])
        elif isinstance(value, Labeled | str):
            self.text(sheet, row, column, kind.show(value), align="right" if kind.is_numeric else "left")
        elif isinstance(value, bool):
            sheet.write_boolean(row, column, value, self.style())
        elif isinstance(value, date):
            self._date(sheet, row, column, value)
        elif kind is Kind.FRACTION or not _is_held_exactly(value):
            self.text(sheet, row, column, shown(value, kind), align="right")
        else:
            number = value if isinstance(value, int | Decimal) else float(value)
            sheet.write_number(row, column, number, self.style(num_format=_number_format(value, kind)))

    def figure(self, sheet: Any, row: int, column: int, text: str, **properties: Any) -> None:
        """A headline figure, which the document has only as it is shown."""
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
    if isinstance(value, date) or (not kind.is_numeric and isinstance(value, int | float | Fraction)):
        return str(value)
    return kind.show(value)


def _is_held_exactly(number: int | float | Decimal | Fraction) -> bool:
    """Excel would round the cents off a longer amount, so that goes in as text."""
    if isinstance(number, int | Decimal):
        return len("".join(map(str, Decimal(number).as_tuple().digits)).rstrip("0")) <= _MOST_DIGITS
    return math.isfinite(number)


def _number_format(number: int | float | Decimal | Fraction, kind: Kind) -> str:
    if isinstance(number, Decimal):
        return _with_places(max(-int(number.as_tuple().exponent), 0))
    is_whole = number == int(number)
    if kind is Kind.COUNT:
        return _with_places(0 if is_whole else 1)
    if kind is Kind.MULTIPLE:
        digits = "#,##0" if is_whole else "#,##0.0###"
        return f"+{digits};-{digits};0"
    return _NUMBER_FORMATS.get(kind, "0" if is_whole else "General")


def _with_places(places: int) -> str:
    return f"#,##0.{'0' * places}" if places else "#,##0"
