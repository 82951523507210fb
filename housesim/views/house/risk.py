"""The view of `risk`."""

from housesim.banked.risk import SAMPLED_DEALS, Risk
from housesim.core.numbers import percent_text
from housesim.core.words import Labeled
from housesim.document.model import CommandResult, Document, Figure, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.views.heading import identity_data
from housesim.views.house.edge import exact_data, table_warnings
from housesim.views.house.seats import table_in_words

_COLUMNS = (
    Column("period", "Period"),
    Column("hands", "Hands", Kind.COUNT),
    Column("expected", "Expected win", Kind.MEAN),
    Column("worst", "1 in 1,000 worst", Kind.MONEY),
    Column("low", "95% range, low", Kind.MONEY),
    Column("high", "95% range, high", Kind.MONEY),
    Column("chance_of_loss", "Chance of a loss", Kind.CHANCE),
)


def risk_view(risk: Risk) -> CommandResult:
    """Shows the range of the house's win for each period, and the bankroll."""
    math, pace, ruin, house_win, is_exact = risk.math, risk.pace, risk.ruin, risk.house_win, risk.is_exact
    table, currency, bankroll, needed = math.table, math.table.currency, risk.bankroll, risk.hands_to_show_edge
    periods = {
        period: each._asdict()
        | {"expected": currency.approximate(each.expected)}
        | {key: currency.decimal(getattr(each, key)) for key in ("worst", "low", "high")}
        for period, each in risk.periods.items()
    }
    data = {
        **identity_data(table.settings),
        "hands_per_hour": pace.hands_per_hour,
        **exact_data(table, "house_win", currency.exact(math.house_win), not math.has_fractions),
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
        (Labeled(period, period.capitalize()), *each.values()) for period, each in periods.items()
    ]
    source = "the exact distribution of a hand" if is_exact else f"{SAMPLED_DEALS:,} deals, weighted to the exact mean"
    source += " and the cap's simulated effect" * table.is_cap_simulated
    source += ", for a fresh shoe" * bool(table.rules.drawing and table.rules.drawing.cut)
    note = f"The house's win in {currency.code}, from {source}. No normal curve is assumed."
    section = Section("", [Table("periods", "", _COLUMNS, rows, note=note)])
    document = Document("Risk", table.settings.name, table_in_words(table), [section], figures=figures)
    return CommandResult(data, document, warnings=table_warnings(math))
