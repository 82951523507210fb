"""The answer to `compare`: rule settings side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from housesim.core.words import listed
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Answer, Document, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.spread import gap_between
from housesim.engine.statistics import Z_95
from housesim.games.thousand_points.figures import MatchRun
from housesim.games.thousand_points.pages.deals import deal_tables
from housesim.games.thousand_points.pages.matches import settlement_table, take_data
from housesim.games.thousand_points.pages.players import role_table, seat_table
from housesim.games.thousand_points.pages.run import (
    RESTS_ON_THE_PLAYERS,
    cut_short_in_words,
    length_figure,
    matches_in_words,
    run_data,
)
from housesim.games.thousand_points.wording import rules_in_words
from housesim.sections.comparison import comparison_verdict, reconciliations
from housesim.sections.heading import RuleChanges

_COLUMNS = (
    Column("config", "Rules"),
    Column("deals", "Deals played", Kind.MEAN),
    Column("deals_standard_error", "Its standard error", Kind.MEAN),
    Column("points_won", "A leader wins, in points", Kind.MEAN),
    Column("house_take", "House's take", Kind.MONEY),
    Column("house_take_per_table_hour", "Per table-hour", Kind.MONEY),
)


def compare_answer(runs: Sequence[MatchRun], names: Sequence[str]) -> Answer:
    base, named = runs[0], list(zip(names, runs, strict=True))
    pairs = [_Pair(base, names[0], run, name) for name, run in named[1:]]
    summary = [sentence for pair in pairs for sentence in pair.summary()]
    summary += [sentence for name, run in named for sentence in cut_short_in_words(run, name)]
    books = [(name, run.books) for name, run in named]
    deals = [
        replace(table, title=f"{table.title}: {name}") for name, run in named for table in deal_tables(run, config=name)
    ]
    overview = Table("matches", "", _COLUMNS, [_row(name, run) for name, run in named], note="Means, for one match.")
    sections = [
        Section("Side by side", [overview]),
        Section("What differs", [pair.changes.block() for pair in pairs]),
        Section("Charts", _charts(named), in_terminal=False),
        Section("The deals", deals),
        Section("Advantage by role", [role_table(run, name, config=name) for name, run in named]),
        Section("Advantage by seat", [seat_table(run, name, config=name) for name, run in named], in_terminal=False),
        Section("Settlements", [settlement_table(run, name, config=name) for name, run in named], in_terminal=False),
        reconciliations(books),
    ]
    code = base.settings.currency.code
    subtitle = f"Thousand Points · amounts in {code} · {matches_in_words(base)} each · seed {base.seed}"
    data = {
        "events": base.matches,
        "seed": base.seed,
        "summary": summary,
        "configs": [{"config": name, **run_data(run)} for name, run in named],
        "differences": [pair.data() for pair in pairs],
    }
    figures = [length_figure(f"Match length, {name}", run) for name, run in named]
    verdict = comparison_verdict([*summary, RESTS_ON_THE_PLAYERS], books)
    document = Document("Comparison", f"{names[0]} against {listed(names[1:])}", subtitle, sections, verdict, figures)
    return Answer(data, document, ok=all(run.books.reconciled for run in runs))


class _Pair:
    def __init__(self, base: MatchRun, base_name: str, other: MatchRun, name: str) -> None:
        self._base, self._other, self._going = base, other, f"Going from {base_name} to {name}"
        self.changes = RuleChanges(base_name, rules_in_words(base.settings), name, rules_in_words(other.settings))
        self._deals, self._error = gap_between(base.length, other.length)

    def data(self) -> dict[str, Any]:
        return {
            **self.changes.data(),
            "deals": self._deals,
            "deals_standard_error": self._error,
            "house_take": self._base.settings.currency.decimal(self._other.take - self._base.take),
        }

    def summary(self) -> list[str]:
        length = "leaves the length of a match as it is"
        margin = Z_95 * (self._error or 0)
        if abs(self._deals) > margin:
            length = f"{'lengthens' if self._deals > 0 else 'shortens'} a match by {abs(self._deals):,.2f} deals"
            length += f" (± {margin:,.2f} at 95%)" if margin else ""
        elif self._deals:
            length = f"makes no clear difference to a match's length: {self._deals:+,.2f} ± {margin:,.2f} deals at 95%"
        hourly = (self._base.take_per_table_hour, self._other.take_per_table_hour)
        take = "cannot be compared, since a config had every deal thrown in"
        if None not in hourly:
            before, after = (self._base.settings.currency.format(round(each or 0)) for each in hourly)
            take = f"stays at {before}" if before == after else f"goes from {before} to {after}"
        return [f"{self._going} {length}.", f"The house's take per table-hour {take}."]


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
