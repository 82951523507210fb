"""How long the events ran, and how the field shrank."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from housesim.core.words import Labeled
from housesim.document.charts import Axis, Band, BandChart, BarChart, Chart, Series
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.statistics import Moments, Spread
from housesim.games.poker.tournament.figures import LevelReached, TournamentRun
from housesim.views.spreads import spread_cells, spread_columns, spread_data
from housesim.views.tournament.rules import level_in_words

MILESTONES = {
    "rounds_to_money": Labeled("money", "In the money"),
    "rounds_to_final_table": Labeled("final_table", "Final table"),
    "rounds": Labeled("finish", "One winner"),
}
_LEVEL_COLUMNS = (
    Column("level", "Level", Kind.COUNT),
    Column("stakes", "Stakes"),
    Column("starts_at_hour", "Starts at hour", Kind.MEAN),
    Column("reached", "Reached in", Kind.SHARE),
    Column("players_left", "Players left", Kind.MEAN),
    Column("average_stack", "Average stack", Kind.COUNT),
    Column("average_big_blinds", "In big blinds", Kind.MEAN),
)
# A level that few events reach would put their luck on a chart.
_LEAST_SHARE_CHARTED = Fraction(1, 20)


def clock_data(run: TournamentRun) -> dict[str, Any]:
    milestones = {
        term.name: {"hours": spread_data(run.hours_until(key)), "level": spread_data(run.level_at(key))}
        for key, term in MILESTONES.items()
    }
    return {"milestones": milestones, "levels": level_table(run).records()}


def milestone_tables(run: TournamentRun) -> list[Table]:
    def table(name: str, title: str, spread_of: Callable[[str], Spread], kind: Kind, note: str = "") -> Table:
        columns = (Column("milestone", "Until"), *spread_columns(kind, "sooner", "later"))
        rows = [(term, *spread_cells(spread_of(key))) for key, term in MILESTONES.items()]
        return Table(name, title, columns, rows, note=note)

    return [
        table("hours", "In hours", run.hours_until, Kind.MEAN, "From the first hand, breaks included."),
        table("finishing_levels", "In levels", run.level_at, Kind.COUNT),
    ]


def level_table(run: TournamentRun, title: str = "", **scope: Cell) -> Table:
    rows = [
        (
            each.number,
            level_in_words(each.level.stakes),
            Fraction(each.level.starts_after_minutes, 60),
            Fraction(each.stack.count, run.events),
            each.players_left.mean,
            round(each.stack.mean),
            each.stack.mean / each.big_blind,
        )
        for each in run.levels
    ]
    note = "At the start of each level, over the events that reached it."
    if len(rows) > len(run.event.levels):
        note += f" The levels after {len(run.event.levels)} are not in the config: they follow from its growth."
    if all(variant.is_stud for variant in run.settings.variant):
        note += " The small bet stands for the big blind."
    return Table("levels", title, _LEVEL_COLUMNS, rows, note=note, scopes=[scope])


def clock_charts(run: TournamentRun) -> list[Chart]:
    levels = [each for each in run.levels if each.stack.count >= _LEAST_SHARE_CHARTED * run.events]
    finishing = run.level_at("rounds").times
    numbers = range(min(finishing), max(finishing) + 1)
    return [
        _over_time("Players left", "Players", levels, lambda each: (each.players_left, 1)),
        _over_time("The average stack", "Big blinds", levels, lambda each: (each.stack, each.big_blind)),
        BarChart(
            "The finishing level",
            "The level in which the last hand was played.",
            "Level",
            Axis("Share of events", is_rate=True),
            list(map(str, numbers)),
            Series("Events", [finishing.get(number, 0) / run.events for number in numbers]),
        ),
    ]


def _over_time(
    title: str, unit: str, levels: list[LevelReached], figure: Callable[[LevelReached], tuple[Moments, int]]
) -> BandChart:
    points = [(float(each.mean / scale), (each.standard_deviation or 0) / scale) for each, scale in map(figure, levels)]
    low, high = ([max(0, mean + sign * deviation) for mean, deviation in points] for sign in (-2, 2))
    return BandChart(
        title,
        "At the start of each level, in the events that were still running.",
        Axis("Hours from the first hand"),
        Axis(unit),
        [each.level.starts_after_minutes / 60 for each in levels],
        Series("Mean", [mean for mean, _ in points]),
        [Band("Two standard deviations", low, high)],
    )
