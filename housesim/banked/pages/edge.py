"""The answer to `edge`."""

from typing import Any

from housesim.banked.exact import TableMath, WagerMath
from housesim.banked.pages.seats import table_in_words
from housesim.banked.pages.sheet import sheet_section
from housesim.banked.table import AnyTable
from housesim.core.errors import Problem
from housesim.document.model import Answer, Document, Facts, Section
from housesim.document.tables import Kind, plain_number
from housesim.sections.heading import identity_data


def edge_answer(table: AnyTable) -> Answer:
    math = TableMath(table)
    data = {
        **identity_data(table.settings),
        "deals": table.deals,
        "seats": [_seat_data(math, seat) for seat in table.seats],
        "table": table_data(math),
    }
    # The sheet is longer than a screen, so the figures that were asked for come again at its end.
    edges = {f"House edge, {wager.label}": Kind.RATE.show(pooled.house_edge) for wager, pooled in math.wagers.items()}
    closing = Facts("", {**edges, "House win per hand": table.currency.format_mean(math.house_win)})
    sections = [sheet_section(math), Section("In short", [closing])]
    return Answer(
        data, Document("Exact math", table.settings.name, table_in_words(table), sections), warnings=losing_wagers(math)
    )


def losing_wagers(math: TableMath) -> list[Problem]:
    edges = {(wager.wager.label, wager.house_edge) for seat in math.seats for wager in seat.wagers.values()}
    return [
        Problem(f"{math.table.settings.name}: {label} favours the player, with a house edge of {Kind.RATE.show(edge)}")
        for label, edge in sorted(edges)
        if edge < 0
    ]


def table_data(math: TableMath) -> dict[str, Any]:
    currency = math.table.currency
    return {
        "house_win_exact": currency.exact(math.total.house_win),
        "standard_deviation": currency.approximate(math.total.deviation),
        "standard_deviation_if_independent": currency.approximate(math.total.deviation_if_independent),
    }


def _seat_data(math: TableMath, seat: int) -> dict[str, Any]:
    table, figures = math.table, math.seats[seat]
    currency = table.currency
    return {
        "seat": seat + 1,
        "bets": {name: currency.decimal(units) for name, units in table.seat_bets[seat].items()},
        "strategy": table.strategy_in_words(seat),
        "optimal_strategy": table.optimal_strategy_in_words(seat),
        "play_rate": float(figures.play_rate),
        "house_win_exact": currency.exact(figures.house_win),
        "standard_deviation": currency.approximate(figures.results.deviation),
        "wagers": {name: _wager_data(wager) for name, wager in figures.wagers.items()},
        "distribution": [
            {"net": currency.decimal(net), "probability": float(chance), "probability_exact": chance}
            for net, chance in figures.results.chances.items()
        ],
    }


def _wager_data(wager: WagerMath) -> dict[str, Any]:
    return {
        "house_edge": float(wager.house_edge),
        "house_edge_exact": wager.house_edge,
        "standard_deviation": wager.standard_deviation,
        "element_of_risk": float(wager.element_of_risk),
        "hit_frequency": float(wager.results.chance_of_winning),
        "outcomes": [
            {
                "outcome": row.label,
                "combinations": plain_number(row.combinations),
                "probability": float(row.probability),
                "probability_exact": row.probability,
                "payout": float(row.payout),
                "share_of_return": float(row.contribution),
            }
            for row in wager.rows
        ],
    }
