"""Shows a figure's distribution over tournaments or matches: its mean, deviation, error and three percentiles."""

from fractions import Fraction
from typing import Any

from housesim.document.tables import Cell, Column, Kind
from housesim.engine.statistics import Spread

_KEYS = ("mean", "standard_deviation", "standard_error", "percentile_5", "median", "percentile_95")


def spread_columns(kind: Kind, lower: str, higher: str) -> list[Column]:
    """The table columns for a distribution.

    `kind` formats the percentiles. `lower` and `higher` are the words for what lies beyond the 5th and the 95th, such
    as "sooner" and "later".
    """
    labels = ("Mean", "Standard deviation", "Standard error", f"5% are {lower}", "Median", f"5% are {higher}")
    return list(map(Column, _KEYS, labels, (*[Kind.MEAN] * 3, *[kind] * 3)))


def spread_cells(spread: Spread) -> list[Cell]:
    """A distribution as the cells under `spread_columns`."""
    moments = spread.moments
    return [spread.mean, moments.standard_deviation, moments.standard_error, *map(spread.percentile, (5, 50, 95))]


def spread_data(spread: Spread) -> dict[str, Any]:
    """A distribution as JSON, under the keys of `spread_columns`."""
    cells = (float(cell) if isinstance(cell, Fraction) else cell for cell in spread_cells(spread))
    return dict(zip(_KEYS, cells, strict=True))
