"""Tables of real values. A column's kind says how a page shows them; CSV files and frames keep them whole."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, StrEnum, auto
from fractions import Fraction

from housesim.core.numbers import chance_text, rounded_percent
from housesim.core.words import Labeled


class Tone(StrEnum):
    """The color of a verdict or a status: good, bad or neither. The last two only tell a chart's cells apart."""

    GOOD = "good"
    UNSURE = "unsure"
    BAD = "bad"
    BLUE = "blue"
    PURPLE = "purple"


@dataclass(frozen=True)
class Status(Labeled):
    """A table cell that is colored by its tone, such as Pass or Fail."""

    tone: Tone


Cell = Labeled | str | int | float | Decimal | Fraction | None


class Kind(Enum):
    """What a column holds, which decides how its cells are formatted."""

    TEXT = auto()
    COUNT = auto()
    MONEY = auto()
    """A Decimal, shown with all its places."""
    NUMBER = auto()
    RATE = auto()
    PROBABILITY = auto()
    MULTIPLE = auto()
    """Units won or lost, with a sign and no trailing zeros."""
    SCORE = auto()
    SHARE = auto()
    """A rate that is only sampled, shown to fewer places."""
    CHANCE = auto()
    """A rate that was computed too roughly to be called impossible or certain."""
    MEAN = auto()
    FRACTION = auto()

    @property
    def is_numeric(self) -> bool:
        return self is not Kind.TEXT

    def show(self, cell: Cell) -> str:
        """A cell of this kind as a page shows it."""
        if cell is None:
            return ""
        if isinstance(cell, Labeled):
            return cell.label
        if isinstance(cell, str) or self is Kind.FRACTION:
            return str(cell)
        if isinstance(cell, Decimal):
            return f"{cell:,f}"
        if self is Kind.COUNT:
            return f"{int(cell):,}" if cell == int(cell) else f"{float(cell):,.1f}"
        if self is Kind.MULTIPLE:
            return f"{float(cell):+,.4f}".rstrip("0").rstrip(".") if cell else "0"
        if self is Kind.PROBABILITY:
            return chance_text(float(cell), 1e-8, ".8f")
        if self in (Kind.RATE, Kind.SHARE, Kind.CHANCE):
            return rounded_percent(float(cell), 4 if self is Kind.RATE else 2, is_rough=self is Kind.CHANCE)
        return format(float(cell), _FORMATS[self])


_FORMATS = {
    Kind.NUMBER: "z,.4f",
    Kind.SCORE: "+z.2f",
    Kind.MEAN: "z,.2f",
}


@dataclass(frozen=True)
class Column:
    """A table's column, with its `key` for CSV files and its `label` for pages."""

    key: str
    label: str
    kind: Kind = Kind.TEXT
    holds_dates: bool = False
    """A workbook stores each of its ISO dates as a date."""


@dataclass(frozen=True)
class Table:
    """A table of values. Those that share a `name` are parts of one CSV file and one frame; one with none is only
    shown.

    In that file the rows appear once for each of `scopes`, whose cells (a seat, a wager) lead the row, and `total` is
    left out so that a column can be summed.
    """

    name: str
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    total: Sequence[Cell] | None = None
    note: str = ""
    scopes: Sequence[Mapping[str, Cell]] = ({},)
    is_detail: bool = False
    """A page folds such a table away under its title."""
    max_shown: int | None = None
    full_size: int | None = None
    """For a table whose `rows` are only the first."""
    where_the_rest_are: str = ""
    summary: "Table | None" = None
    """Shown in place of a table that is too long to read. CSV files, frames and workbooks keep the whole."""

    def shortened(self, maximum: int | None = None) -> "Table":
        """The table as a page shows it. `maximum` cuts the rows only of a table that says it may be cut."""
        if self.summary:
            return replace(self.summary, is_detail=self.is_detail)
        limit = self.max_shown or (self.full_size and len(self.rows))
        rows, size = self.rows[: min(limit, maximum or limit)] if limit else self.rows, self.full_size or len(self.rows)
        if len(rows) == size:
            return self
        rest = self.where_the_rest_are or f"The rest are in tables/{self.name}.csv."
        return replace(self, rows=rows, note=f"The first {len(rows):,} of {size:,}. {rest} {self.note}".strip())

    def shown(self, row: Sequence[Cell]) -> list[str]:
        """One row's cells as text."""
        return [column.kind.show(cell) for column, cell in zip(self.columns, row, strict=True)]

    def records(self) -> list[dict[str, Cell]]:
        """The rows for a CSV file or a frame, each by its columns' keys."""
        return [
            {
                **scope,
                **{column.key: _stored(cell, column.kind) for column, cell in zip(self.columns, row, strict=True)},
            }
            for scope in self.scopes
            for row in self.rows
        ]


def plain_number(number: Fraction) -> int | float:
    """A fraction as an int if it is whole, and otherwise as a float."""
    return number.numerator if number.denominator == 1 else float(number)


def _stored(cell: Cell, kind: Kind) -> Cell:
    if isinstance(cell, Labeled):
        return cell.name
    if not isinstance(cell, Fraction) or kind is Kind.FRACTION:
        return cell
    return plain_number(cell) if kind is Kind.COUNT else float(cell)
