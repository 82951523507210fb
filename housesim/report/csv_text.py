"""CSV tables that a spreadsheet opens as they are meant."""

import codecs
import csv
import io
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from housesim.document.tables import Cell

if TYPE_CHECKING:
    import polars as pl

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(records: Sequence[Mapping[str, Cell]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(records[0])
    writer.writerows(map(_field, record.values()) for record in records)
    # Excel takes a file for UTF-8 only if it has a byte-order mark. Plain ASCII needs none.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def frame_to_csv(frame: "pl.DataFrame") -> bytes:
    """As `to_csv`, for millions of rows."""
    import polars as pl

    text = pl.col(pl.String)
    is_formula = text.str.contains(f"^ *[{re.escape(''.join(_FORMULA_STARTS))}]")
    escaped = frame.with_columns(pl.when(is_formula).then("'" + text).otherwise(text).name.keep())
    file = io.BytesIO()
    escaped.write_csv(file, line_terminator="\r\n", datetime_format="%Y-%m-%d %H:%M:%S")
    content = file.getvalue()
    return content if content.isascii() else codecs.BOM_UTF8 + content


def _field(cell: Cell) -> object:
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, Fraction) and cell.denominator != 1:
        # A spreadsheet would take 1/25 for a date, and -1/25 for a formula.
        return f"'{cell}"
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
