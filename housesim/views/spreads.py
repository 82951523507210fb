"""The spread of a figure over events, as cells of a table and as JSON keys."""

from fractions import Fraction
from typing import Any

from housesim.document.tables import Cell, Column, Kind
from housesim.engine.statistics import Spread

_KEYS = ("mean", "standard_deviation", "standard_error", "percentile_5", "median", "percentile_95")


def spread_columns(kind: Kind, lower: str, higher: str) -> list[Column]:
    """`kind` is that of the percentiles, and `lower` and `higher` are the words for what lies beyond them."""
    labels = ("Mean", "Standard deviation", "Standard error", f"5% are {lower}", "Median", f"5% are {higher}")
    return list(map(Column, _KEYS, labels, (*[Kind.MEAN] * 3, *[kind] * 3)))


def spread_cells(spread: Spread) -> list[Cell]:
    moments = spread.moments
    return [spread.mean, moments.standard_deviation, moments.standard_error, *map(spread.percentile, (5, 50, 95))]


def spread_data(spread: Spread) -> dict[str, Any]:
    cells = (float(cell) if isinstance(cell, Fraction) else cell for cell in spread_cells(spread))
    return dict(zip(_KEYS, cells, strict=True))
