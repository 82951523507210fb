"""How long a match lasts, what changes hands at its end, and what the house keeps."""

import math
from fractions import Fraction
from typing import Any

from housesim.core.words import Labeled, counted
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.statistics import Spread
from housesim.games.thousand_points.figures import MatchRun
from housesim.views.spreads import spread_cells, spread_columns, spread_data

_SETTLEMENT_COLUMNS = (
    Column("figure", "At the end of a match"),
    Column("mean", "Mean", Kind.MEAN),
    Column("standard_deviation", "Standard deviation", Kind.MEAN),
    Column("percentile_5", "5% are less", Kind.MEAN),
    Column("median", "Median", Kind.MEAN),
    Column("percentile_95", "5% are more", Kind.MEAN),
    Column("most", "Most", Kind.MEAN),
)
_TAKE_COLUMNS = (Column("figure", "Seat fees"), Column("amount", "Amount", Kind.MONEY))
_MOST_BARS = 20


def match_data(run: MatchRun) -> dict[str, Any]:
    return {
        "length": spread_data(run.length),
        "hours": spread_data(run.hours),
        "cut_short": run.cut_short,
        "shared_win_rate": float(run.shared_wins),
        "settlements": settlement_table(run).records(),
    }


def length_table(run: MatchRun) -> Table:
    columns = (Column("unit", "In"), *spread_columns(Kind.MEAN, "shorter", "longer"))
    rows = [
        (Labeled("deals", "Deals played"), *spread_cells(run.length)),
        (Labeled("hours", "Hours"), *spread_cells(run.hours)),
    ]
    note = f"At {counted(run.settings.deals_per_hour, 'deal')} played an hour."
    if run.thrown_in:
        note += f" No time is allowed for the {counted(run.thrown_in, 'deal')} thrown in."
    return Table("lengths", "", columns, rows, note=note)


def _in_money(run: MatchRun, points: Spread) -> Spread:
    return points.mapped(lambda each: run.settings.currency.exact(each * run.settings.stake_per_point))


def settlement_table(run: MatchRun, title: str = "", **scope: Cell) -> Table:
    code, rows = run.settings.currency.code, []
    for name, label, points in (("won", "A leader wins", run.points_won), ("owed", "Another owes", run.points_owed)):
        for unit, words, spread in (("points", "points", points), ("money", code, _in_money(run, points))):
            if spread.times:
                cells = spread.mean, spread.moments.standard_deviation, *map(spread.percentile, (5, 50, 95, 100))
                rows.append((Labeled(f"{unit}_{name}", f"{label}, in {words}"), *cells))
    tie = "Partners lead together, and the sides tied" if run.settings.has_fixed_partners else "The lead was shared"
    note = f"Before the seat fee. {tie} in {Kind.SHARE.show(run.shared_wins)} of matches."
    return Table("settlements", title, _SETTLEMENT_COLUMNS, rows, note=note, scopes=[scope])


def take_data(run: MatchRun) -> dict[str, Any]:
    hourly, money = run.take_per_table_hour, run.settings.currency.decimal
    return {
        "per_match": money(run.take),
        "per_table_hour": None if hourly is None else money(round(hourly)),
        "total": money(run.books.house_win),
    }


def take_table(run: MatchRun) -> Table:
    labels = ("For one match", "Per table-hour", "Over the whole run")
    rows = [(Labeled(key, label), amount) for (key, amount), label in zip(take_data(run).items(), labels, strict=True)]
    return Table("take", "", _TAKE_COLUMNS, rows, note="The house takes no side, and no share of a settlement.")


def match_charts(run: MatchRun) -> list[BarChart]:
    return [
        _histogram("The length of a match", "Deals that were thrown in are not counted.", "Deals played", run.length),
        _histogram("The spread of settlements", "What one player wins or owes.", "Points", run.points_settled),
    ]


def _histogram(title: str, caption: str, unit: str, spread: Spread) -> BarChart:
    span = max(spread.times) - min(spread.times)
    width = next(size for power in range(9) for lead in (1, 2, 5) if span < _MOST_BARS * (size := lead * 10**power))
    bins = spread.mapped(lambda value: math.floor(Fraction(value, width)) * width).times
    starts = range(min(bins), max(bins) + 1, width)
    shares = Series("Share", [bins.get(start, 0) / spread.moments.count for start in starts])
    labels = [f"{start:,}" + f" to {start + width - 1:,}" * (width > 1) for start in starts]
    return BarChart(title, caption, unit, Axis("Share", is_rate=True), labels, shares)
