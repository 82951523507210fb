"""Draws a chart as SVG, to stand inside a page. The same chart always gives the same bytes."""

import io
import re
import threading
import warnings
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PlotAxis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from housesim.document.charts import Axis, BandChart, BarChart, Chart

_INK, _GRID, _EXACT, _OBSERVED = "#3c4650", "#e4e8ec", "#1d4f7c", "#c8571b"
_BAND_COLORS = ("#e2ecf5", "#bdd3e8")
_WIDTH, _HEIGHT, _BAR_HEIGHT = 4.4, 3.2, 0.15
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "housesim",
    "text.parse_math": False,
    "font.size": 9,
    "text.color": _INK,
    "axes.labelcolor": _INK,
    "axes.edgecolor": _GRID,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": _GRID,
    "xtick.color": _INK,
    "ytick.color": _INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "legend.columnspacing": 1.0,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.4,
}
_LARGE_UNITS = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))
_LONGEST_LABEL = 28
# Matplotlib's settings and Python's warning filters belong to the whole process, so one chart is drawn at a time.
_DRAWING = threading.Lock()


def draw(chart: Chart, id_prefix: str) -> str:
    """Render a chart as SVG. `id_prefix` keeps its element ids apart from those of the other charts on its page."""
    svg = io.StringIO()
    with _DRAWING, matplotlib.rc_context(), warnings.catch_warnings():
        # The browser draws the text in its own fonts, so a glyph that Matplotlib lacks is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        figure = Figure(figsize=(_WIDTH, _height_of(chart)), layout="constrained")
        axes = figure.add_subplot()
        if isinstance(chart, BandChart):
            _draw_bands(axes, chart)
        else:
            _draw_bars(axes, chart)
        figure.legend(loc="outside upper center", ncols=4)
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    text = svg.getvalue()
    # Matplotlib's own style sheet would reach the whole page.
    text = re.sub(r"<style.*?</style>", "", text[text.index("<svg") :], count=1, flags=re.DOTALL)
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{id_prefix}-", tag[0]), text)


def _height_of(chart: Chart) -> float:
    if isinstance(chart, BandChart):
        return _HEIGHT
    return max(_HEIGHT, 0.9 + _BAR_HEIGHT * sum(1.5 * label.count("\n") + 1 for label in chart.categories))


def _draw_bands(axes: Axes, chart: BandChart) -> None:
    marker = "o" if len(chart.x) == 1 else ""
    if chart.observed:
        axes.plot(chart.x, chart.observed.values, marker=marker, color=_OBSERVED, label=chart.observed.label, zorder=3)
    axes.plot(chart.x, chart.expected.values, marker=marker, color=_EXACT, label=chart.expected.label)
    for band, color in zip(chart.bands, _BAND_COLORS, strict=False):
        axes.fill_between(chart.x, band.low, band.high, color=color, linewidth=0, label=band.label, zorder=0)
    if min(chart.bands[0].low) < 0 < max(chart.bands[0].high):
        axes.axhline(0, color=_INK, linewidth=0.6)
    if chart.x_axis.logarithmic:
        axes.set_xscale("log")
    axes.margins(x=0)
    _label(axes.xaxis, chart.x_axis)
    _label(axes.yaxis, chart.y_axis)


def _draw_bars(axes: Axes, chart: BarChart) -> None:
    places = range(len(chart.categories))
    is_logarithmic = chart.value_axis.logarithmic
    axes.barh(places, chart.bars.values, height=0.7, color=_BAND_COLORS[1], label=chart.bars.label, log=is_logarithmic)
    if chart.observed:
        seen = {place: value for place, value in enumerate(chart.observed.values) if value or not is_logarithmic}
        axes.plot(list(seen.values()), list(seen), "o", markersize=4, color=_OBSERVED, label=chart.observed.label)
    axes.set_yticks(places, ["\n".join(map(_shortened, label.splitlines())) for label in chart.categories])
    axes.set_ylim(len(places) - 0.4, -0.6)
    axes.set_ylabel(chart.category_label)
    _label(axes.xaxis, chart.value_axis)


def _label(plotted: PlotAxis, axis: Axis) -> None:
    plotted.set_label_text(axis.label)
    plotted.grid(visible=True)
    plotted.set_major_locator(
        LogLocator(numticks=4 if axis.is_rate else 6) if axis.logarithmic else MaxNLocator(6, steps=[1, 2, 5, 10])
    )
    plotted.set_minor_locator(NullLocator())
    plotted.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, axis.is_rate)))


def _tick(value: float, is_rate: bool) -> str:
    if is_rate:
        return f"{value * 100:z,.10f}".rstrip("0").rstrip(".") + "%"
    size, unit = next(((size, unit) for size, unit in _LARGE_UNITS if abs(value) >= size), (1, ""))
    return f"{value / size:z,g}{unit}"


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
