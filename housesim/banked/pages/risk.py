"""The answer to `risk`."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from housesim.banked.exact import TableMath
from housesim.banked.pages.edge import exact_data, table_warnings
from housesim.banked.pages.seats import table_in_words
from housesim.banked.risk import SAMPLED_DEALS, is_walk_exact, walk_of
from housesim.banked.table import HouseTable
from housesim.core.numbers import percent_text
from housesim.document.model import Answer, Document, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Table, Term
from housesim.sections.heading import identity_data

_DOUBT = 0.025
_QUANTILES = {"worst": 0.001, "low": _DOUBT, "high": 1 - _DOUBT}
_COLUMNS = (
    Column("period", "Period"),
    Column("hands", "Hands", Kind.COUNT),
    Column("expected", "Expected win", Kind.MEAN),
    Column("worst", "1 in 1,000 worst", Kind.MONEY),
    Column("low", "95% range, low", Kind.MONEY),
    Column("high", "95% range, high", Kind.MONEY),
    Column("chance_of_loss", "Chance of a loss", Kind.CHANCE),
)


@dataclass(frozen=True)
class Pace:
    hands_per_hour: int
    hours_per_shift: int
    hours_per_day: int
    days_per_month: int

    @property
    def hands(self) -> dict[str, int]:
        day = self.hands_per_hour * self.hours_per_day
        return {"shift": self.hands_per_hour * self.hours_per_shift, "day": day, "month": day * self.days_per_month}


def risk_answer(table: HouseTable, pace: Pace, ruin: Fraction) -> Answer:
    math, currency = TableMath(table), table.currency
    walk, is_exact = walk_of(math), is_walk_exact(math)
    house_win = math.house_win + math.shared_cap_gain()
    periods: dict[str, dict[str, Any]] = {}
    for period, hands in pace.hands.items():
        totals = walk.after(hands)
        periods[period] = {
            "hands": hands,
            "expected": currency.approximate(house_win * hands),
            **{key: currency.decimal(totals.quantile(share)) for key, share in _QUANTILES.items()},
            "chance_of_loss": totals.chance_below(0),
        }
    # The walk's own mean is a float, which may miss an edge of exactly zero.
    bankroll = walk.bankroll(float(ruin)) if house_win else None
    needed = walk.hands_to_show_an_edge(_DOUBT) if house_win else None
    data = {
        **identity_data(table.settings),
        "hands_per_hour": pace.hands_per_hour,
        **exact_data(table, "house_win", currency.exact(math.house_win), math.is_sampled),
        "sampled_deals": None if is_exact else SAMPLED_DEALS,
        "periods": periods,
        "risk_of_ruin": float(ruin),
        "bankroll": None if bankroll is None else currency.decimal(bankroll),
        "hands_to_show_edge": needed,
    }
    figures = [
        Figure(
            "House win per hour",
            currency.format(round(house_win * pace.hands_per_hour)),
            f"at {pace.hands_per_hour:,} hands",
        ),
        Figure("Bankroll", "None is enough", "the house has no edge")
        if bankroll is None
        else Figure("Bankroll", currency.format(bankroll), f"for a {percent_text(ruin)} chance of ever running out"),
        Figure("Hands to tell the edge from zero", "Never", "there is none")
        if needed is None
        else Figure(
            "Hands to tell the edge from zero", f"{needed:,}", f"about {needed / pace.hands_per_hour:,.0f} hours"
        ),
    ]
    rows: list[tuple[Cell, ...]] = [
        (Term(period, period.capitalize()), *each.values()) for period, each in periods.items()
    ]
    source = "the exact distribution of a hand" if is_exact else f"{SAMPLED_DEALS:,} deals, weighted to the exact mean"
    source += " and the cap's simulated effect" * table.shares_a_cap
    note = f"The house's win in {currency.code}, from {source}. No normal curve is assumed."
    section = Section("", [Table("periods", "", _COLUMNS, rows, note=note)])
    document = Document("Risk", table.settings.name, table_in_words(table), [section], figures=figures)
    return Answer(data, document, warnings=table_warnings(math))
