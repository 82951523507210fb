"""What a cap on payouts does to each edge."""

from math import sqrt
from typing import Any

from housesim.banked.cap_effect import CapEffect
from housesim.banked.exact import TableMath
from housesim.banked.limits import CapAtLimits, cap_at_limits
from housesim.banked.table import HouseTable
from housesim.core.words import listed
from housesim.document.model import Section, tables_only
from housesim.document.tables import Column, Kind, Table, sampled
from housesim.views.house.report_part import ReportPart
from housesim.views.house.seats import mean_in_words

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
    rows, wagers, percent = [], {}, Kind.RATE.show
    for wager, combined in math.wagers.items():
        added, error = effect.gain(wager) / combined.first_bets, (effect.error(wager) or 0) / combined.first_bets
        before = combined.house_edge - (0 if table.is_cap_simulated else added)
        edges = {"house_edge_without_cap": before, "effect": added, "house_edge": before + added}
        wagers[wager.name] = {key: float(edge) for key, edge in edges.items()} | (
            {"standard_error": error} if error else {}
        )
        rows.append((wager, before, sampled(added, error), sampled(before + added, error)))
    is_exact, whole_error, limits = effect.sampled_deals is None, effect.error(), cap_at_limits(table)
    data: dict[str, Any] = {
        "amount": currency.decimal(table.payout_cap),
        "sampled_deals": effect.sampled_deals,
        "share_of_deals": float(effect.share_of_deals),
        "house_win": currency.approximate(effect.gain()),
        "house_win_exact": currency.exact(effect.gain()) if is_exact else None,
        "standard_error": None if whole_error is None else currency.approximate(whole_error),
        "wagers": wagers,
        "at_limits": {
            "binds": limits.binds,
            "most_won": currency.decimal(limits.most_won),
            "no_maximum": [wager.name for wager in limits.unlimited],
        },
    }
    words, share = f"The cap of {currency.format(table.payout_cap)} ", effect.share_of_deals
    if effect.sampled_deals:
        cause = "the seats share the cap" if len(table.seats) > 1 else "the seat's bets are not counted together"
        measured = sampled(share, sqrt(share * (1 - share) / effect.sampled_deals))
        words += (
            f"cuts the winnings of {percent(measured)} of deals, "
            f"and gains the house {mean_in_words(currency, effect.gain(), whole_error)} a hand. "
            f"That is not exact: {cause}, so it is measured on {effect.sampled_deals:,} deals, "
            "and ± is the standard error. "
            "A prize too rare to have been dealt is missing from it, and optimal play here ignores the cap."
        )
    elif share:
        gain = currency.format_mean(effect.gain())
        words += f"cuts the winnings of {percent(share)} of deals, and gains the house {gain} a hand. That is exact."
    else:
        words += "cuts no winnings at the seats' own bets."
    edges_table, blocks = Table("payout_cap", "", _COLUMNS, rows), [words, _at_limits_in_words(limits, table)]
    sections = (
        [Section("Payout cap", [*blocks, edges_table])]
        if share
        else [Section("Payout cap", blocks), tables_only([edges_table])]
    )
    return ReportPart({"payout_cap": data}, [], sections)


def _at_limits_in_words(limits: CapAtLimits, table: HouseTable) -> str:
    won = f"one seat can win {table.currency.format(limits.most_won)} before the cap"
    if limits.binds:
        return f"The cap binds at the posted limits, where {won}. To price that, give a seat those bets."
    if limits.unlimited:
        names = listed(wager.label for wager in limits.unlimited)
        return f"No maximum is posted for {names}, so a large enough bet reaches the cap."
    if limits.binds is None:
        return f"At the posted limits {won}, so the cap can bind only where several prizes come in one deal."
    return "The cap cannot bind at the posted limits, even with every seat taken."
