"""What fastexcel does not tell of a sheet: its span, its merged cells, and its hidden rows and columns."""

from dataclasses import dataclass, field
from functools import cache
from itertools import product
from string import ascii_uppercase

import polars as pl

from housesim.records.sheets.sheet_xml import (
    HAS_FORMULA,
    HAS_RESULT,
    IS_EMPTY,
    IS_UNUSUAL_CELL,
    attribute,
    has_attribute,
    starts,
)

_IS_HIDDEN = has_attribute("hidden", "1|true") | has_attribute("(?:ht|width)", r"0(?:\.0*)?")
_MERGED_RANGE = r"^\$?([A-Z]{1,3})\$?([0-9]{1,7}):\$?[A-Z]{1,3}\$?([0-9]{1,7})$"
_FAR_AWAY = 1 << 30


@dataclass
class SheetSurvey:
    """Columns and rows count from 1."""

    rows: int = 0
    columns: int = 0
    merges: dict[int, dict[int, int]] = field(default_factory=dict)
    """By column: the last row of each cell that is merged downwards, by its first."""
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    has_unusual_cells: bool = False
    has_formulas: bool = False
    has_results: bool = False
    """Whether a formula has a saved value other than 0."""
    _row: int = 0
    _column: int = 0

    def take_in(self, pieces: pl.DataFrame) -> None:
        """`pieces` are the next that `pieces_of` gives."""
        pieces = pieces.with_columns(is_row=starts("row"), is_cell=starts("c"))
        self._take_in_ranges(pieces.filter(~pl.col("is_cell")))
        if not (placed := self._placed(pieces.filter(pl.col("is_row") | pl.col("is_cell")))).height:
            return
        self.hidden_rows += placed.filter("is_row").filter(_IS_HIDDEN)["row"].to_list()
        cells = placed.filter("is_cell", ~IS_EMPTY)
        self.rows = max(self.rows, int(cells["row"].to_numpy().max(initial=0)))
        self.columns = max(self.columns, int(cells["column"].to_numpy().max(initial=0)))
        self.has_unusual_cells = self.has_unusual_cells or cells.select(IS_UNUSUAL_CELL.any()).item()
        formulas = cells.filter(HAS_FORMULA)
        self.has_formulas |= bool(formulas.height)
        self.has_results |= formulas.select(HAS_RESULT.any()).item()

    def _placed(self, pieces: pl.DataFrame) -> pl.DataFrame:
        """Adds `row` and `column`. A row or a cell that does not give its place follows the one before it."""
        is_row, place = pl.col("is_row"), pl.col("place")
        letters = place.str.strip_chars_end("0123456789").replace_strict(column_numbers(), default=_FAR_AWAY)
        digits = place.str.strip_chars_start(ascii_uppercase).cast(pl.Int64, strict=False).clip(0, _FAR_AWAY)
        given = pieces.with_columns(place=attribute("r").str.to_uppercase()).with_columns(
            row=digits, column=pl.when(is_row).then(0).when(place.is_not_null()).then(letters)
        )

        def counted_on(known: pl.Expr, steps: pl.Expr, last: int) -> pl.Expr:
            return (known - steps).forward_fill().fill_null(last) + steps

        placed = given.with_columns(
            open_row=counted_on(pl.when(is_row).then("row"), is_row.cast(pl.Int64).cum_sum(), self._row),
            column=counted_on(pl.col("column"), pl.int_range(1, pl.len() + 1), self._column),
        )
        if placed.height:
            self._row, self._column = placed["open_row"][-1], placed["column"][-1]
        return placed.with_columns(row=pl.coalesce("row", "open_row"))

    def _take_in_ranges(self, pieces: pl.DataFrame) -> None:
        hidden = pieces.filter(starts("col")).filter(_IS_HIDDEN).select(first=attribute("min"), last=attribute("max"))
        self.hidden_columns += [range(int(first), int(last) + 1) for first, last in hidden.drop_nulls().rows()]
        merges = pieces.filter(starts("mergeCell")).select(attribute("ref").str.extract_groups(_MERGED_RANGE))
        for letters, first, last in merges.unnest("xml").drop_nulls().rows():
            if 0 < int(first) < int(last):
                self.merges.setdefault(column_numbers()[letters], {})[int(first)] = int(last)


@cache
def column_numbers() -> dict[str, int]:
    """From A, which is 1, to ZZZ."""
    names = ("".join(letters) for size in (1, 2, 3) for letters in product(ascii_uppercase, repeat=size))
    return {name: number for number, name in enumerate(names, 1)}
