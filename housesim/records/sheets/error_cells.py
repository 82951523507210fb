"""Cells that hold an error in place of a value: Excel's own, such as #N/A, and those that the readers put there."""

from dataclasses import replace

import polars as pl

from housesim.records.sheets.rows import Rows

NOT_CALCULATED = "#formula with no saved value; open the workbook and save it"
DAMAGED_CELL = "#damaged cell; open the workbook and save it"
UNKNOWN_TYPE = "#value of an unknown type; export it as text"
UNKNOWN_ZONE = "#time in an unknown zone; export it in UTC"

_OWN_ERRORS = "|".join((NOT_CALCULATED, DAMAGED_CELL, UNKNOWN_TYPE, UNKNOWN_ZONE))
_ERROR = rf"^(#N/A|#GETTING_DATA|#[A-Z][A-Z0-9/_]+[!?]|{_OWN_ERRORS})$"
# An amount, a time or a seat is refused when it is read. These would take an error for a name, or for a blank.
_TEXT_FIELDS = ("hand", "table", "game", "shift", "dealer", "player", "player_cards", "dealer_cards", "action")


def with_errors_rejected(rows: Rows) -> Rows:
    """Gives a `fault` to each row that has an error in a column of text that is read."""
    faults = [
        pl.when(cell.str.contains(_ERROR)).then(pl.format(f"{field}: '{{}}' cannot be read; correct the cell", cell))
        for field in _TEXT_FIELDS
        for place in rows.header.places.get(field, ())
        if rows.cells[str(place)].str.starts_with("#").any()
        for cell in [pl.col(str(place))]
    ]
    return replace(rows, cells=rows.cells.with_columns(fault=pl.coalesce("fault", *faults))) if faults else rows
