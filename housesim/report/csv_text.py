"""CSV tables that a spreadsheet opens as they are meant."""

import csv
import io
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from housesim.document.tables import Cell

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(records: Sequence[Mapping[str, Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(records[0])
    writer.writerows(map(_field, record.values()) for record in records)
    # Excel takes a file for UTF-8 only if it has a byte-order mark. Plain ASCII needs none.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _field(cell: Cell) -> object:
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, Fraction) and cell.denominator != 1:
        # A spreadsheet would take 1/25 for a date, and -1/25 for a formula.
        return f"'{cell}"
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
