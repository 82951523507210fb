"""The view of `sweep`: each wager's figures at each value, as a table and a chart."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from housesim.banked.cap_effect import CapEffect
from housesim.banked.exact import TableMath
from housesim.banked.settings import pay_in_words
from housesim.config.overrides import steps_of
from housesim.core.errors import Problem
from housesim.core.words import counted, listed, squash
from housesim.document.charts import Axis, Chart, HeatMap, LineChart, Series
from housesim.document.model import Block, CommandResult, Document, Section
from housesim.document.tables import Cell, Column, Kind, Table, sampled
from housesim.views.heading import identity_data
from housesim.views.house.edge import wagers_data
from housesim.views.house.par.wagers import ShownWager, shown_wagers

_FIGURES = (
    Column("house_edge", "House edge", Kind.RATE),
    Column("house_edge_exact", "Exactly", Kind.FRACTION),
    Column("return_to_player", "RTP", Kind.RATE),
    Column("hit_frequency", "Hit frequency", Kind.RATE),
    Column("standard_deviation", "Standard deviation", Kind.NUMBER),
)
_AT_METER = Column("house_edge_at_meter", "Edge at the meter given", Kind.RATE)
_EDGE = Axis("House edge", is_rate=True)
_SIDE_BY_SIDE = 8


class SweepPoint(NamedTuple):
    """A table at one value of each key that is varied."""

    values: Mapping[str, str]
    maths: Mapping[TableMath, CapEffect | None]
    """The figures of the table, and then of one seat for each varied wager that none bets, with the cap's effect."""

    def math_of(self, wager: ShownWager) -> TableMath:
        """The figures that a wager is taken from."""
        return next(each for each in self.maths if each.table is wager.sheet.table)

    def wagers(self) -> Iterator[ShownWager]:
        """Each wager once. A seat that is added for a side bet may make the game's own bet too."""
        for number, (math, cap) in enumerate(self.maths.items()):
            yield from shown_wagers(math, cap)[-1 if number else 0 :]


Curve = Sequence[tuple[SweepPoint, ShownWager]]
"""One wager at each point that has it."""


def sweep_view(points: Sequence[SweepPoint]) -> CommandResult:
    """Shows each wager that the values move, and names those that they do not."""
    table, keys = next(iter(points[0].maths)).table, list(points[0].values)
    curves: dict[str, list[tuple[SweepPoint, ShownWager]]] = {}
    for point in points:
        for wager in point.wagers():
            curves.setdefault(wager.sheet.wager.name, []).append((point, wager))
    moved = {
        name: len(curve) < len(points) or len({(*_figures(wager), _edge_at_meter(wager)) for _, wager in curve}) > 1
        for name, curve in curves.items()
    }
    sections = [
        Section(curve[0][1].sheet.wager.label, [*_gaps(curve, points), *_blocks(curve, keys)])
        for name, curve in curves.items()
        if moved[name]
    ]
    still = [_table(curve, keys) for name, curve in curves.items() if not moved[name]]
    edges = [
        f"{x[0][1].label} at {Kind.RATE.show(x[0][1].house_edge)}" for name, x in curves.items() if not moved[name]
    ]
    sections += [Section("Unchanged", [f"At every value, the house edge stays: {listed(edges)}."])] * bool(still)
    sections.append(Section("Unchanged", still, in_terminal=False, on_pages=False))
    data = {
        **identity_data(table.settings),
        "keys": keys,
        "points": [
            {
                "values": dict(point.values),
                "wagers": {
                    name: wagers_data(point.math_of(wager), wager.sheet.seat)[name] | _meter_data(wager)
                    for name, curve in curves.items()
                    for at, wager in curve
                    if at is point
                },
            }
            for point in points
        ],
    }
    losing = {
        name: sum(min(wager.house_edge, _edge_at_meter(wager) or 0) < 0 for _, wager in curve)
        for name, curve in curves.items()
    }
    warnings = [
        Problem(
            f"{curves[name][0][1].sheet.wager.label} favors the player at {counted(count, 'point')} of {len(points):,}"
        )
        for name, count in losing.items()
        if count
    ]
    subtitle = f"{table.definition.name} · {counted(len(points), 'point')} · varying {listed(keys)}"
    return CommandResult(data, Document("Sweep", table.settings.name, subtitle, sections), warnings=warnings)


def _figures(wager: ShownWager) -> list[Cell]:
    figures = wager.sheet.figures
    return [
        wager.house_edge,
        figures.house_edge if figures.is_edge_exact and not wager.error else None,
        wager.return_to_player,
        sampled(figures.results.chance_of_winning, figures.hit_frequency_error),
        sampled(figures.standard_deviation, figures.deviation_error),
    ]


def _edge_at_meter(wager: ShownWager) -> Fraction | float | None:
    """A progressive's edge at the readings that the config gives. None for any other wager, or with no reading."""
    sheet, progressive = wager.sheet, wager.sheet.table.progressive
    if not (progressive and sheet.wager.spots[0].keeps_stake):
        return None
    edge = progressive.edges(sheet.seat, progressive.meter.meters[0], sheet.figures.house_edge).at_reading
    return None if edge is None else sampled(edge, wager.error)


def _meter_data(wager: ShownWager) -> dict[str, float]:
    return {} if (edge := _edge_at_meter(wager)) is None else {_AT_METER.key: float(edge)}


def _gaps(curve: Curve, points: Sequence[SweepPoint]) -> Iterator[str]:
    offered = [point.values for point, _ in curve]
    if absent := [", ".join(point.values.values()) for point in points if point.values not in offered]:
        more = f"; and {len(absent) - _SIDE_BY_SIDE:,} more" * (len(absent) > _SIDE_BY_SIDE)
        yield f"It is not offered at: {'; '.join(absent[:_SIDE_BY_SIDE])}{more}."


def _blocks(curve: Curve, keys: Sequence[str]) -> Iterator[Block]:
    yield from _charts(curve, keys)
    yield from _paytables(curve, keys)
    yield _table(curve, keys)


def _table(curve: Curve, keys: Sequence[str]) -> Table:
    rows = [(*point.values.values(), *_figures(wager)) for point, wager in curve]
    columns = (*(Column(key, key) for key in keys), *_FIGURES)
    if any(_meter_data(wager) for _, wager in curve):
        columns += (_AT_METER,)
        rows = [(*row, _edge_at_meter(wager)) for row, (_, wager) in zip(rows, curve, strict=True)]
    return Table("points", "", columns, rows, scopes=[{"wager": curve[0][1].sheet.wager.name}])


def _charts(curve: Curve, keys: Sequence[str]) -> Iterator[Chart]:
    label = curve[0][1].sheet.wager.label
    edges = {tuple(point.values.values()): float(wager.house_edge) for point, wager in curve}
    if len(set(edges.values())) == 1 and all(_meter_data(wager) for _, wager in curve):
        # A meter's reading does not move the edge in the long run.
        label += " at the meter given"
        edges = {tuple(point.values.values()): _meter_data(wager)[_AT_METER.key] for point, wager in curve}
    across, *down = (list(dict.fromkeys(values)) for values in zip(*edges, strict=True))
    caption = "Below zero, the wager favors the player." * (min(edges.values()) < 0)
    if len(keys) == 1:
        line = Series(label, list(edges.values()))
        yield LineChart(f"House edge of {label}", caption, Axis(keys[0]), _EDGE, _as_numbers(across), [line])
    elif len(keys) == 2 and len(edges) == len(across) * len(down[0]):
        rows = [Series(y, [edges[x, y] for x in across]) for y in down[0]]
        yield HeatMap(f"House edge of {label}", caption, Axis(keys[0]), Axis(keys[1]), across, rows)


def _as_numbers(labels: list[str]) -> list[float] | list[str]:
    """Values that are numbers in rising order get an axis to scale."""
    with suppress(ValueError, ZeroDivisionError):
        numbers = [float(Fraction(label.strip("$€£¥%").replace(",", ""))) for label in labels]
        if numbers == sorted(numbers):
            return numbers
    return labels


def _paytables(curve: Curve, keys: Sequence[str]) -> Iterator[Table]:
    """Where whole paytables are varied, they stand side by side, with their figures below them."""
    group, *names = map(squash, steps_of(keys[0]))
    if len(keys) > 1 or group != "paytables" or len(names) != 1:
        return
    for start in range(0, len(curve), _SIDE_BY_SIDE):
        some, pays = curve[start : start + _SIDE_BY_SIDE], dict[str, dict[int, str]]()
        for number, (_, wager) in enumerate(some):
            rules = wager.sheet.table.rules
            for bet in [
                x for x in rules.bets if x.spot in wager.sheet.wager.spots and squash(x.paytable or "") == names[0]
            ][:1]:
                for line in bet.lines:
                    pays.setdefault(line.label, {}).update(
                        {number: pay_in_words(bet, line, rules.currency)} if line.pays else {}
                    )
        rows: list[Sequence[Cell]] = [(label, *map(each.get, range(len(some)))) for label, each in pays.items() if each]
        shown = [
            [column.kind.show(cell) for column, cell in zip(_FIGURES, _figures(wager), strict=True)]
            for _, wager in some
        ]
        figures = [
            (column.label, *cells)
            for column, *cells in zip(_FIGURES, *shown, strict=True)
            if column.kind is not Kind.FRACTION
        ]
        labels = _without_common_start([_file_name(point.values[keys[0]]) for point, _ in curve])[start:]
        columns = [Column("line", "Line"), *(Column(f"table_{n}", labels[n], Kind.NUMBER) for n in range(len(some)))]
        if rows:
            yield Table("", "The paytables side by side", columns, [*rows, *figures[1:]], figures[0])


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2].removesuffix(".yaml").removesuffix(".yml")


def _without_common_start(names: Sequence[str]) -> list[str]:
    """`pair-plus-a` and `pair-plus-b` are `a` and `b`. Odds in a name are kept."""
    words = [name.split("-") for name in names]
    while all(len(each) > 1 and each[0] == words[0][0] and not each[0].isdigit() for each in words):
        words = [each[1:] for each in words]
    return ["-".join(each) for each in words]
