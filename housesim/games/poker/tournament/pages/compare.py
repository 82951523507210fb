"""The answer to `compare`: tournament structures side by side."""

from collections.abc import Sequence
from typing import Any

from housesim.core.words import counted, listed
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Answer, Document, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.spread import gap_between
from housesim.engine.statistics import Z_95
from housesim.games.poker.tournament.figures import TournamentRun
from housesim.games.poker.tournament.pages.clock import level_table
from housesim.games.poker.tournament.pages.money import money_data, prize_table, style_table
from housesim.games.poker.tournament.pages.run import RESTS_ON_THE_PLAYERS, duration_figure, run_data
from housesim.games.poker.tournament.wording import duration_in_words, levels_in_words, structure_in_words
from housesim.sections.comparison import comparison_verdict, reconciliations
from housesim.sections.heading import RuleChanges

_CLOCK_COLUMNS = (
    Column("config", "Structure"),
    Column("hours", "Mean hours", Kind.MEAN),
    Column("hours_percentile_5", "5% are sooner", Kind.MEAN),
    Column("hours_percentile_95", "5% are later", Kind.MEAN),
    Column("finishing_level", "Finishing level", Kind.MEAN),
    Column("hours_to_money", "Hours to the money", Kind.MEAN),
    Column("table_hours", "Table-hours", Kind.MEAN),
)
_MONEY_COLUMNS = (
    Column("config", "Structure"),
    Column("entries", "Entries", Kind.MEAN),
    Column("prize_pool", "Prize pool", Kind.MONEY),
    Column("fee", "Fees", Kind.MONEY),
    Column("overlay", "Overlay", Kind.MONEY),
    Column("house_take", "House's take", Kind.MONEY),
    Column("house_take_per_table_hour", "Per table-hour", Kind.MONEY),
)


def compare_answer(runs: Sequence[TournamentRun], names: Sequence[str]) -> Answer:
    base, named = runs[0], list(zip(names, runs, strict=True))
    pairs = [_Pair(base, names[0], run, name) for name, run in named[1:]]
    summary = [sentence for pair in pairs for sentence in pair.summary()]
    books = [(name, run.books) for name, run in named]
    clock = Table("durations", "", _CLOCK_COLUMNS, [_clock_row(name, run) for name, run in named])
    money = Table("takes", "", _MONEY_COLUMNS, [_money_row(name, run) for name, run in named], note="For one event.")
    sections = [
        Section("How long each runs", [clock]),
        Section("The house's take", [money]),
        Section("Charts", _charts(named), in_terminal=False),
        Section("What differs", [pair.changes.block() for pair in pairs]),
        Section("Return by style", [style_table(run, name, config=name) for name, run in named]),
        Section("Level by level", [level_table(run, name, config=name) for name, run in named], in_terminal=False),
        Section("Prizes", [prize_table(run, name, config=name) for name, run in named], in_terminal=False),
        reconciliations(books),
    ]
    figures = [duration_figure(f"Duration, {name}", run) for name, run in named]
    events = counted(base.events, "simulated event")
    subtitle = f"Poker tournaments · amounts in {base.settings.currency.code} · {events} each · seed {base.seed}"
    data = {
        "events": base.events,
        "seed": base.seed,
        "summary": summary,
        "configs": [{"config": name, **run_data(run)} for name, run in named],
        "differences": [pair.data() for pair in pairs],
    }
    verdict = comparison_verdict([*summary, RESTS_ON_THE_PLAYERS], books)
    document = Document("Comparison", f"{names[0]} against {listed(names[1:])}", subtitle, sections, verdict, figures)
    return Answer(data, document, ok=all(run.books.reconciled for run in runs))


class _Pair:
    def __init__(self, base: TournamentRun, base_name: str, other: TournamentRun, name: str) -> None:
        self._currency, self._going = base.settings.currency, f"Going from {base_name} to {name}"
        before, after = (
            structure_in_words(run.settings, run.event) | levels_in_words(run.event) for run in (base, other)
        )
        self.changes = RuleChanges(base_name, before, name, after)
        self._hours, self._hours_error = gap_between(base.hours_until("rounds"), other.hours_until("rounds"))
        self._take, self._take_error = round(other.take.mean - base.take.mean), gap_between(base.take, other.take)[1]

    def data(self) -> dict[str, Any]:
        return {
            **self.changes.data(),
            "hours": self._hours,
            "hours_standard_error": self._hours_error,
            "house_take": self._currency.decimal(self._take),
        }

    def summary(self) -> list[str]:
        return [f"{self._going} {self._length_in_words()}.", f"It {self._take_in_words()}."]

    def _length_in_words(self) -> str:
        if not self._hours:
            return "leaves the duration as it is"
        margin = Z_95 * (self._hours_error or 0)
        gap = duration_in_words(abs(self._hours))
        within = f" (± {duration_in_words(margin)} at 95%)" if margin else ""
        if abs(self._hours) <= margin:
            return f"makes no clear difference to the duration: the means are {gap} apart{within}"
        return f"{'lengthens' if self._hours > 0 else 'shortens'} an event by {gap}{within}"

    def _take_in_words(self) -> str:
        if not self._take:
            return "leaves the house's take as it is"
        margin = round(Z_95 * (self._take_error or 0))
        gap = self._currency.format(abs(self._take))
        within = f" (± {self._currency.format(margin)} at 95%)" if margin else ""
        if abs(self._take) <= margin:
            return f"makes no clear difference to the house's take: the means are {gap} apart{within}"
        return f"{'raises' if self._take > 0 else 'lowers'} the house's take by {gap} an event{within}"


def _clock_row(name: str, run: TournamentRun) -> tuple[Cell, ...]:
    hours = run.hours_until("rounds")
    means = run.level_at("rounds").mean, run.hours_until("rounds_to_money").mean, run.table_hours
    return name, hours.mean, hours.percentile(5), hours.percentile(95), *means


def _money_row(name: str, run: TournamentRun) -> tuple[Cell, ...]:
    data = money_data(run)
    return name, *(data[column.key] for column in _MONEY_COLUMNS[1:])


def _charts(named: Sequence[tuple[str, TournamentRun]]) -> list[BarChart]:
    currency, names = named[0][1].settings.currency, [name for name, _ in named]
    finish, money = ([float(run.hours_until(key).mean) for _, run in named] for key in ("rounds", "rounds_to_money"))
    take = Series("Per table-hour", [currency.approximate(run.take_per_table_hour) for _, run in named])
    return [
        BarChart(
            "Duration",
            "Means, breaks included.",
            "",
            Axis("Hours"),
            names,
            Series("To one winner", finish),
            Series("To the money", money),
        ),
        BarChart("The house's take per table-hour", "Fees less overlay.", "", Axis(currency.code), names, take),
    ]
