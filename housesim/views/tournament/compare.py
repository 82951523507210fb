"""The result of `compare` for tournaments: structures side by side."""

from collections.abc import Sequence
from typing import Any

from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Figure, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.statistics import Z_95, gap_between
from housesim.games.poker.tournament.results import TournamentRun
from housesim.views.compare import CompareView, Pair
from housesim.views.tournament.rules import duration_in_words
from housesim.views.tournament.run import (
    bounty_table,
    duration_figure,
    has_payment_table,
    level_table,
    money_data,
    payment_table,
    prize_table,
    style_table,
    unused_keys,
)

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
    Column("add_ons", "Add-ons", Kind.MEAN),
    Column("prize_pool", "Prize pool", Kind.MONEY),
    Column("bounties", "Bounties", Kind.MONEY),
    Column("staff_fee", "Staff fee", Kind.MONEY),
    Column("fee", "Fees", Kind.MONEY),
    Column("overlay", "Overlay", Kind.MONEY),
    Column("house_take", "House's take", Kind.MONEY),
    Column("house_take_per_table_hour", "Per table-hour", Kind.MONEY),
)


class TournamentCompareView(CompareView[TournamentRun]):
    """Compares tournament structures by how long they run and what the house keeps."""

    def pair_data(self, pair: Pair[TournamentRun]) -> dict[str, Any]:
        (hours, error), (take, _) = _gap_in_hours(pair), _gap_in_take(pair)
        return {"hours": hours, "hours_standard_error": error, "house_take": pair.base.settings.currency.decimal(take)}

    def pair_summary(self, pair: Pair[TournamentRun]) -> Sequence[str]:
        return f"{pair.going} {_length_in_words(pair)}.", f"It {_take_in_words(pair)}."

    def figures(self) -> Sequence[Figure]:
        return [duration_figure(f"Duration, {name}", run) for name, run in self.named]

    def sections(self, what_differs: Section) -> Sequence[Section]:
        named, events = self.named, [run.event for _, run in self.named]
        clock = Table("durations", "", _CLOCK_COLUMNS, [_clock_row(name, run) for name, run in named])
        money = Table(
            "takes", "", _MONEY_COLUMNS, [_money_row(name, run) for name, run in named], note="For one event."
        )
        payments = [payment_table(run, name, events, config=name) for name, run in named]
        bounties = [bounty_table(run, name, config=name) for name, run in named if run.event.bounty]
        return [
            Section("How long each runs", [clock]),
            Section("The house's take", [money.without(*unused_keys(events))]),
            *[Section("What the players pay", payments, in_terminal=False)] * any(map(has_payment_table, events)),
            Section("Charts", _charts(named), in_terminal=False),
            what_differs,
            Section("Return by style", [style_table(run, name, events, config=name) for name, run in named]),
            Section("Level by level", [level_table(run, name, config=name) for name, run in named], in_terminal=False),
            Section("Prizes", [prize_table(run, name, config=name) for name, run in named], in_terminal=False),
            *[Section("Bounties", bounties, in_terminal=False)] * bool(bounties),
        ]


def _gap_in_hours(pair: Pair[TournamentRun]) -> tuple[float, float | None]:
    return gap_between(pair.base.hours_until("rounds").moments, pair.other.hours_until("rounds").moments)


def _gap_in_take(pair: Pair[TournamentRun]) -> tuple[int, float | None]:
    return round(pair.other.take.mean - pair.base.take.mean), gap_between(pair.base.take, pair.other.take)[1]


def _length_in_words(pair: Pair[TournamentRun]) -> str:
    hours, error = _gap_in_hours(pair)
    if not hours:
        return "leaves the duration as it is"
    margin, gap = Z_95 * (error or 0), duration_in_words(abs(hours))
    within = f" (± {duration_in_words(margin)} at 95%)" if margin else ""
    if abs(hours) <= margin:
        return f"makes no clear difference to the duration: the means are {gap} apart{within}"
    return f"{'lengthens' if hours > 0 else 'shortens'} an event by {gap}{within}"


def _take_in_words(pair: Pair[TournamentRun]) -> str:
    (take, error), money = _gap_in_take(pair), pair.base.settings.currency.format
    if not take:
        return "leaves the house's take as it is"
    margin = round(Z_95 * (error or 0))
    within = f" (± {money(margin)} at 95%)" if margin else ""
    if abs(take) <= margin:
        return f"makes no clear difference to the house's take: the means are {money(abs(take))} apart{within}"
    return f"{'raises' if take > 0 else 'lowers'} the house's take by {money(abs(take))} an event{within}"


def _clock_row(name: str, run: TournamentRun) -> tuple[Cell, ...]:
    hours = run.hours_until("rounds")
    means = run.level_at("rounds").mean, run.hours_until("rounds_to_money").mean, run.table_hours
    return name, hours.mean, hours.percentile(5), hours.percentile(95), *means


def _money_row(name: str, run: TournamentRun) -> tuple[Cell, ...]:
    nothing = run.settings.currency.decimal(0)
    data: dict[str, Any] = {"add_ons": 0.0, "bounties": nothing, "staff_fee": nothing} | money_data(run)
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
