"""What a cap on payouts does to each edge."""

from typing import Any

from housesim.banked.cap_effect import CapEffect
from housesim.banked.exact import TableMath
from housesim.document.model import Section
from housesim.document.tables import Column, Kind, Table
from housesim.views.house.report_part import ReportPart

_COLUMNS = (
    Column("wager", "Wager"),
    Column("house_edge_without_cap", "Edge without the cap", Kind.RATE),
    Column("effect", "The cap adds", Kind.RATE),
    Column("house_edge", "Edge with the cap", Kind.RATE),
)


def cap_part(math: TableMath, effect: CapEffect | None) -> ReportPart:
    """The JSON keys and the section on a table's payout cap. Both are empty if it has none."""
    table, currency = math.table, math.table.currency
    if effect is None or table.payout_cap is None:
        return ReportPart({}, [], [])
    rows = []
    for wager, combined in math.wagers.items():
        added = effect.gain(wager) / combined.first_bets
        before = combined.house_edge - (0 if table.is_cap_simulated else added)
        rows.append((wager, before, added, before + added))
    is_exact, error = effect.sampled_deals is None, effect.standard_error
    data: dict[str, Any] = {
        "amount": currency.decimal(table.payout_cap),
        "sampled_deals": effect.sampled_deals,
        "share_of_deals": float(effect.share_of_deals),
        "house_win": currency.approximate(effect.gain()),
        "house_win_exact": currency.exact(effect.gain()) if is_exact else None,
        "standard_error": None if error is None else currency.approximate(error),
        "wagers": {
            wager.name: {column.key: float(edge) for column, edge in zip(_COLUMNS[1:], edges, strict=True)}
            for wager, *edges in rows
        },
    }
    words = (
        f"The cap of {currency.format(table.payout_cap)} cuts the winnings of {Kind.RATE.show(effect.share_of_deals)} "
        f"of deals, and gains the house {currency.format_mean(effect.gain())} a hand. "
    )
    if is_exact:
        words += "That is exact."
    else:
        cause = "the seats share the cap" if len(table.seats) > 1 else "the seat's bets are not counted together"
        words += f"That is not exact: {cause}, so it is measured on {effect.sampled_deals:,} deals"
        words += "." if error is None else f", with a standard error of {currency.format_mean(error)}."
        words += " A prize too rare to have been dealt is missing from it, and optimal play here ignores the cap."
    return ReportPart(
        {"payout_cap": data}, [], [Section("Payout cap", [words, Table("payout_cap", "", _COLUMNS, rows)])]
    )
