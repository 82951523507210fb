"""Tables of real values. A column's kind says how a page shows them; CSV files and frames keep them whole."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, StrEnum, auto
from fractions import Fraction
from itertools import compress
from typing import Self

from housesim.core.numbers import chance_text, rounded_percent
from housesim.core.words import Labeled

_MAX_PLACES = 10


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


class Sampled(float):
    """A figure that was measured on a sample. A page shows only the digits that its standard error supports."""

    error: float
    shows_error: bool
    """False where the error has a column of its own."""

    def __new__(cls, value: float | Fraction, error: float, shows_error: bool = True) -> Self:
        figure = super().__new__(cls, value)
        figure.error, figure.shows_error = error, shows_error
        return figure

    def __reduce__(self) -> tuple[type[Self], tuple[float, float, bool]]:
        return type(self), (float(self), self.error, self.shows_error)

    def places(self, scale: int = 1) -> int:
        """The decimal places that give its error two digits, once it is multiplied by `scale`."""
        return min(max(1 - math.floor(math.log10(self.error * scale)), 0), _MAX_PLACES)

    def in_words(self, is_rate: bool) -> str:
        """Such as `10.93% ± 0.13%`."""
        style = f"z,.{self.places(100)}%" if is_rate else f"z,.{self.places()}f"
        return format(self, style) + f" ± {self.error:{style}}" * self.shows_error


def sampled(value: float | Fraction, error: float | None, shows_error: bool = True) -> float | Fraction:
    """A cell for a figure with this standard error. With none, it is the figure as it is."""
    return Sampled(value, error, shows_error) if error else value


def with_error(value: float | Fraction, error: float) -> tuple[float | Fraction, float | Fraction]:
    """The cells for a sampled figure and for its standard error, in a column of its own."""
    return sampled(value, error, shows_error=False), sampled(error, error, shows_error=False)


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
    VALUE = auto()
    """The mean result of a choice, which may differ from another's only in its sixth place."""
    FRACTION = auto()

    @property
    def is_numeric(self) -> bool:
        return self is not Kind.TEXT

    @property
    def is_rate(self) -> bool:
        return self in (Kind.RATE, Kind.SHARE, Kind.CHANCE)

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
        if isinstance(cell, Sampled):
            return cell.in_words(self.is_rate)
        if self is Kind.COUNT:
            return f"{int(cell):,}" if cell == int(cell) else f"{float(cell):,.1f}"
        if self is Kind.MULTIPLE:
            return f"{float(cell):+,.4f}".rstrip("0").rstrip(".") if cell else "0"
        if self is Kind.PROBABILITY:
            return chance_text(float(cell), 1e-8, ".8f")
        if self.is_rate:
            return rounded_percent(float(cell), 4 if self is Kind.RATE else 2, is_rough=self is Kind.CHANCE)
        return format(float(cell), _FORMATS[self])


_FORMATS = {
    Kind.NUMBER: "z,.4f",
    Kind.SCORE: "+z.2f",
    Kind.MEAN: "z,.2f",
    Kind.VALUE: "z,.6f",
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
    is_narrow: bool = False
    """Whether it may stand beside its neighbors."""
    in_workbook: bool = True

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

    def without(self, *keys: str) -> "Table":
        """The table with some columns left out."""
        kept = [column.key not in keys for column in self.columns]
        rows, total = [list(compress(row, kept)) for row in self.rows], self.total and list(compress(self.total, kept))
        return replace(self, columns=list(compress(self.columns, kept)), rows=rows, total=total)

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
    if isinstance(cell, Sampled):
        return float(cell)
    if not isinstance(cell, Fraction) or kind is Kind.FRACTION:
        return cell
    return plain_number(cell) if kind is Kind.COUNT else float(cell)
