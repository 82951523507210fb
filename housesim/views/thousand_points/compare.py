"""The result of `compare` for Thousand Points: rule settings side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Figure, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.statistics import Z_95, gap_between
from housesim.games.thousand_points.results import MatchRun
from housesim.views.compare import CompareView, Pair
from housesim.views.thousand_points.run import (
    cut_short_in_words,
    deal_tables,
    length_figure,
    role_table,
    seat_table,
    settlement_table,
    take_data,
)

_COLUMNS = (
    Column("config", "Rules"),
    Column("deals", "Deals played", Kind.MEAN),
    Column("deals_standard_error", "Its standard error", Kind.MEAN),
    Column("points_won", "A leader wins, in points", Kind.MEAN),
    Column("house_take", "House's take", Kind.MONEY),
    Column("house_take_per_table_hour", "Per table-hour", Kind.MONEY),
)


class MatchCompareView(CompareView[MatchRun]):
    """Compares rules of Thousand Points by the length of a match and the house's take."""

    def pair_data(self, pair: Pair[MatchRun]) -> dict[str, Any]:
        deals, error = gap_between(pair.base.length.moments, pair.other.length.moments)
        take = pair.base.settings.currency.decimal(pair.other.take - pair.base.take)
        return {"deals": deals, "deals_standard_error": error, "house_take": take}

    def pair_summary(self, pair: Pair[MatchRun]) -> Sequence[str]:
        deals, error = gap_between(pair.base.length.moments, pair.other.length.moments)
        length, margin = "leaves the length of a match as it is", Z_95 * (error or 0)
        if abs(deals) > margin:
            length = f"{'lengthens' if deals > 0 else 'shortens'} a match by {abs(deals):,.2f} deals"
            length += f" (± {margin:,.2f} at 95%)" if margin else ""
        elif deals:
            length = f"makes no clear difference to a match's length: {deals:+,.2f} ± {margin:,.2f} deals at 95%"
        hourly = (pair.base.take_per_table_hour, pair.other.take_per_table_hour)
        take = "cannot be compared, since a config had every deal thrown in"
        if None not in hourly:
            before, after = (pair.base.settings.currency.format(round(each or 0)) for each in hourly)
            take = f"stays at {before}" if before == after else f"goes from {before} to {after}"
        return f"{pair.going} {length}.", f"The house's take per table-hour {take}."

    def more_summary(self) -> Sequence[str]:
        return [sentence for name, run in self.named for sentence in cut_short_in_words(run, name)]

    def figures(self) -> Sequence[Figure]:
        return [length_figure(f"Match length, {name}", run) for name, run in self.named]

    def sections(self, what_differs: Section) -> Sequence[Section]:
        named = self.named
        deals = [
            replace(each, title=f"{each.title}: {name}")
            for name, run in named
            for each in deal_tables(run, config=name)
        ]
        rows = [_row(name, run) for name, run in named]
        settlements = [settlement_table(run, name, config=name) for name, run in named]
        return [
            Section("Side by side", [Table("matches", "", _COLUMNS, rows, note="Means, for one match.")]),
            what_differs,
            Section("Charts", _charts(named), in_terminal=False),
            Section("The deals", deals),
            Section("Advantage by role", [role_table(run, name, config=name) for name, run in named]),
            Section(
                "Advantage by seat", [seat_table(run, name, config=name) for name, run in named], in_terminal=False
            ),
            Section("Settlements", settlements, in_terminal=False),
        ]


def _row(name: str, run: MatchRun) -> tuple[Cell, ...]:
    take, length = take_data(run), run.length.moments
    return name, length.mean, length.standard_error, run.points_won.mean, take["per_match"], take["per_table_hour"]


def _charts(named: Sequence[tuple[str, MatchRun]]) -> list[BarChart]:
    names, runs = zip(*named, strict=True)
    deals = Series("Deals", [float(run.length.mean) for run in runs])
    won = Series("Points", [float(run.points_won.mean) for run in runs])
    return [
        BarChart("The length of a match", "The mean.", "", Axis("Deals played"), names, deals),
        BarChart("What a leader wins", "The mean, for one match.", "", Axis("Points"), names, won),
    ]
