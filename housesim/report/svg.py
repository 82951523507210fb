"""Draws a chart as SVG, to stand inside a page. The same chart always gives the same bytes."""

import io
import re
import threading
import warnings
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis as PlotAxis
from matplotlib.axis import XAxis
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from housesim.document.charts import Axis, BandChart, BarChart, Chart, HeatMap, LineChart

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
_MAX_TICKS, _MAX_CELLS_ACROSS, _MAX_CELLS_DOWN, _LONGEST_LEVEL_LABEL = 12, 9, 14, 6
_HEAT = LinearSegmentedColormap.from_list("edges", ["#e59b73", "#ffffff", "#6f9fcb"])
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
        elif isinstance(chart, BarChart):
            _draw_bars(axes, chart)
        elif isinstance(chart, LineChart):
            _draw_lines(axes, chart)
        else:
            _draw_heat_map(axes, chart)
        if not isinstance(chart, HeatMap):
            figure.legend(loc="outside upper center", ncols=4)
        # `savefig` would draw the figure twice.
        canvas: Any = FigureCanvasSVG(figure)
        canvas.print_svg(svg, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    text = svg.getvalue()
    # Matplotlib's own style sheet would reach the whole page.
    text = re.sub(r"<style.*?</style>", "", text[text.index("<svg") :], count=1, flags=re.DOTALL)
    return re.sub(r"<[^>]+>", lambda tag: re.sub(r'( id="|url\(#|href="#)', rf"\g<1>{id_prefix}-", tag[0]), text)


def _height_of(chart: Chart) -> float:
    if not isinstance(chart, BarChart):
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


def _draw_lines(axes: Axes, chart: LineChart) -> None:
    names = [each for each in chart.x if isinstance(each, str)]
    for line, color in zip(chart.lines, cycle((_EXACT, _OBSERVED))):
        x = range(len(names)) if names else chart.x
        axes.plot(x, line.values, "o" if names else "o-", markersize=4, color=color, label=_shortened(line.label))
        if min(line.values) < 0 < max(line.values):
            axes.axhline(0, color=_INK, linewidth=0.6)
    _label(axes.xaxis, chart.x_axis)
    _label(axes.yaxis, chart.y_axis)
    if names:
        _name_ticks(axes.xaxis, names)


def _draw_heat_map(axes: Axes, chart: HeatMap) -> None:
    grid = [list(row.values) for row in chart.rows]
    largest = max(abs(value) for row in grid for value in row) or 1
    mesh = axes.pcolormesh(grid, cmap=_HEAT, norm=TwoSlopeNorm(0, -largest, largest), edgecolors="white", linewidth=0.5)
    if len(chart.columns) <= _MAX_CELLS_ACROSS and len(grid) <= _MAX_CELLS_DOWN:
        for y, row in enumerate(grid):
            for x, value in enumerate(row):
                axes.text(x + 0.5, y + 0.5, f"{value:z.2%}", ha="center", va="center", fontsize=7.5)
    else:
        scale = axes.figure.colorbar(mesh, ax=axes, format=FuncFormatter(lambda value, _: _tick(value, True)))
        # Left alone, it is a bitmap, which the page's security policy would refuse.
        assert scale.solids is not None
        scale.solids.set_rasterized(False)
    _name_ticks(axes.xaxis, chart.columns, 0.5)
    _name_ticks(axes.yaxis, [row.label for row in chart.rows], 0.5)
    axes.set(xlabel=chart.x_axis.label, ylabel=chart.y_axis.label)


def _name_ticks(plotted: PlotAxis, names: Sequence[str], offset: float = 0) -> None:
    places = range(0, len(names), -(-len(names) // _MAX_TICKS))
    is_slanted = isinstance(plotted, XAxis) and max(map(len, names)) > _LONGEST_LEVEL_LABEL
    slant: dict[str, Any] = {"rotation": 30, "ha": "right"} if is_slanted else {}
    plotted.set_ticks([each + offset for each in places], [_shortened(names[each]) for each in places], **slant)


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
