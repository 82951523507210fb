"""The result of `compare` for cash tables: rake schedules side by side."""

from collections.abc import Sequence
from typing import Any

from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Figure, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.statistics import Z_95
from housesim.games.poker.results import Mean, PokerRun, mean_per_hand
from housesim.views.compare import CompareView, Pair
from housesim.views.poker.run import HOW_ERRORS_ARE_FOUND, in_money, mean_figure, pot_size_table, result_table

_COLUMNS = (
    Column("config", "Table"),
    Column("per_hand", "Per hand", Kind.NUMBER),
    Column("standard_error", "Standard error", Kind.NUMBER),
    Column("per_hour", "Per table-hour", Kind.MEAN),
    Column("big_blinds_per_100", "Big blinds per 100", Kind.MEAN),
    Column("effective_rate", "Effective rate", Kind.SHARE),
    Column("cap_rate", "At the cap", Kind.SHARE),
)


class PokerCompareView(CompareView[PokerRun]):
    """Compares cash tables by what the house takes from them."""

    def pair_data(self, pair: Pair[PokerRun]) -> dict[str, Any]:
        per_hand, error = in_money(_gap_in_take(pair), pair.base.settings.currency)
        return {"rake_per_hand": per_hand, "standard_error": error, "same_cards": _have_the_same_cards(pair)}

    def pair_summary(self, pair: Pair[PokerRun]) -> Sequence[str]:
        gap, mean = _gap_in_take(pair), pair.base.settings.currency.format_mean
        change = f"{'raises' if gap.value > 0 else 'lowers'} the house's take by {mean(abs(gap.value))} a hand"
        margin = "" if gap.standard_error is None else f" (± {mean(Z_95 * gap.standard_error)} at 95%)"
        words = change + margin if gap.value else "leaves the house's take as it is"
        if gap.value and abs(gap.value) <= Z_95 * (gap.standard_error or 0):
            words = f"makes no clear difference to the house's take: the means are {mean(abs(gap.value))} apart{margin}"
        cards = "differ in game or seating, so their cards differ"
        if _have_the_same_cards(pair):
            cards = "are dealt from the same shuffles"
        return f"{pair.going} {words}.", f"{pair.base_name} and {pair.name} {cards}."

    def figures(self) -> Sequence[Figure]:
        return [
            mean_figure(f"Rake per table-hour, {name}", run.per_hour, run, is_hourly=True) for name, run in self.named
        ]

    def sections(self, what_differs: Section) -> Sequence[Section]:
        named = self.named
        takes = Table("schedules", "", _COLUMNS, [_row(name, run) for name, run in named], note=HOW_ERRORS_ARE_FOUND)
        by_pot_size = [pot_size_table(run, name, config=name) for name, run in named]
        return [
            Section("The house's take", [takes, _chart(named)]),
            what_differs,
            Section("Results by style", [result_table(run, name, config=name) for name, run in named]),
            Section("Rake by pot size", by_pot_size, in_terminal=False),
        ]


def _gap_in_take(pair: Pair[PokerRun]) -> Mean:
    base, other = pair.base, pair.other
    return mean_per_hand(
        base.hands,
        lambda hands: other.variable_take_after(hands) - base.variable_take_after(hands),
        other.fixed_take - base.fixed_take,
    )


def _have_the_same_cards(pair: Pair[PokerRun]) -> bool:
    return _what_decides_the_cards(pair.base) == _what_decides_the_cards(pair.other)


def _what_decides_the_cards(run: PokerRun) -> object:
    settings, table = run.settings, run.settings.table
    turnover = (table.mean_stay, table.mean_vacancy) if table.mean_vacancy else None
    return settings.variant, settings.rules.hands_per_variant, len(settings.each_seat), table.sitting_hands, turnover


def _row(name: str, run: PokerRun) -> tuple[Cell, ...]:
    currency = run.settings.currency
    per_hour = currency.approximate(run.per_hour.value)
    return name, *in_money(run.per_hand, currency), per_hour, run.per_100_hands.value, run.effective_rate, run.cap_rate


def _chart(named: Sequence[tuple[str, PokerRun]]) -> BarChart:
    currency = named[0][1].settings.currency
    return BarChart(
        "The house's take per table-hour",
        "Rake and seat fees, without the jackpot drop.",
        "",
        Axis(currency.code),
        [name for name, _ in named],
        Series("Per table-hour", [currency.approximate(run.per_hour.value) for _, run in named]),
    )
