"""Charts as the numbers to be drawn."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Axis:
    """A chart's axis. One that `is_rate` is marked in percent."""

    label: str
    is_rate: bool = False
    logarithmic: bool = False


@dataclass(frozen=True)
class Series:
    """A labeled run of values in a chart."""

    label: str
    values: Sequence[float]


@dataclass(frozen=True)
class Band:
    """A shaded range around a chart's expected line, such as a 95% interval."""

    label: str
    low: Sequence[float]
    high: Sequence[float]


@dataclass(frozen=True)
class BandChart:
    """A line chart of an expected value inside its bands, widest first, and of what was observed, if anything."""

    title: str
    caption: str
    x_axis: Axis
    y_axis: Axis
    x: Sequence[float]
    expected: Series
    bands: Sequence[Band]
    observed: Series | None = None


@dataclass(frozen=True)
class BarChart:
    """A bar for each category, and a dot for what was observed, if anything."""

    title: str
    caption: str
    category_label: str
    value_axis: Axis
    categories: Sequence[str]
    bars: Series
    observed: Series | None = None


@dataclass(frozen=True)
class LineChart:
    """A line through each series, over values of `x` that are numbers or names."""

    title: str
    caption: str
    x_axis: Axis
    y_axis: Axis
    x: Sequence[float] | Sequence[str]
    lines: Sequence[Series]


@dataclass(frozen=True)
class HeatMap:
    """A grid of rates, each colored by its size. Each of `rows` has one for each of `columns`."""

    title: str
    caption: str
    x_axis: Axis
    y_axis: Axis
    columns: Sequence[str]
    rows: Sequence[Series]


Chart = BandChart | BarChart | LineChart | HeatMap
