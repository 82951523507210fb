"""The view of `edge`."""

from fractions import Fraction
from typing import Any

from housesim.banked.config_reader import never_paid
from housesim.banked.exact import SAMPLED_DEALS, SheetRow, TableMath, WagerMath, error_of_chance
from housesim.banked.par import WagerSheet
from housesim.banked.rules import NamedStrategy
from housesim.banked.self_check import check_examples
from housesim.banked.solvers.solver import SIDE_BET_SAMPLE
from housesim.banked.table import HouseTable
from housesim.core.errors import Problem
from housesim.core.money import Currency
from housesim.document.model import CommandResult
from housesim.document.tables import Kind, plain_number
from housesim.views.heading import identity_data
from housesim.views.house.cap import cap_part
from housesim.views.house.choices import cards_seen, choice_key
from housesim.views.house.par.sheet import par_sheet
from housesim.views.house.par.wagers import shown_wagers
from housesim.views.house.progressive import progressive_part
from housesim.views.house.seats import before_cap
from housesim.views.house.shoe import shoe_part
from housesim.views.house.strategy import strategy_in_words

_UNCOUNTED = {"combinations": None, "probability_exact": None}


def edge_view(math: TableMath, with_unplaced: bool) -> CommandResult:
    """Shows a table's exact figures as a PAR sheet. `with_unplaced` adds the wagers that no seat bets to its pages."""
    table = math.table
    wagers = shown_wagers(math, math.cap, with_unplaced)
    cap, own, shoe = cap_part(math, math.cap), progressive_part(table), shoe_part(math)
    unplaced = [progressive_part(each.sheet.table) for each in wagers if each.sheet.table is not table]
    data = {
        **identity_data(table.settings),
        "deals": table.deals,
        "seats": [_seat_data(math, seat) for seat in table.seats],
        "table": table_data(math),
        **cap.data,
        **own.data,
        **shoe.data,
    }
    parts = [section for part in (shoe, own, *unplaced, cap) for section in part.sections]
    return CommandResult(data, par_sheet(math, wagers, parts), warnings=table_warnings(math))


def table_warnings(math: TableMath) -> list[Problem]:
    """Warnings of a wager that favors the player, a line that never pays, and a worked example that fails."""
    edges = {(wager.wager.label, wager.house_edge) for seat in math.seats for wager in seat.wagers.values()}
    warnings = [
        f"{label} favors the player{before_cap(math.table)}, with a house edge of {Kind.RATE.show(edge)}"
        for label, edge in sorted(edges)
        if edge < 0
    ]
    losing = [
        Problem(f"{math.table.settings.name}: {each}") for each in (*warnings, *progressive_part(math.table).warnings)
    ]
    return [*losing, *(never_paid(*each) for each in math.unpaid_lines()), *check_examples(math.table.rules).failures]


def exact_data(table: HouseTable, name: str, value: Fraction, is_inexact: bool) -> dict[str, Fraction | None]:
    """The JSON key `NAME_exact` for a figure. It is null if that is no fraction, or comes before a shared cap."""
    if is_inexact:
        return {f"{name}_exact": None}
    if table.is_cap_simulated:
        return {f"{name}_exact": None, f"{name}_before_cap_exact": value}
    return {f"{name}_exact": value}


def table_data(math: TableMath) -> dict[str, Any]:
    """The JSON keys for the whole table's mean win and standard deviation."""
    currency = math.table.currency
    return {
        **exact_data(math.table, "house_win", currency.exact(math.total.house_win), not math.has_fractions),
        **_sampled_win(
            currency, math.house_win, math.total.sampling_error * math.total.first_bets, not math.has_fractions
        ),
        "standard_deviation": currency.approximate(math.total.deviation),
        **({} if math.is_deviation_exact else {"standard_deviation_sampled_deals": SAMPLED_DEALS}),
        "standard_deviation_if_independent": currency.approximate(math.total.deviation_if_independent),
    }


def _seat_data(math: TableMath, seat: int) -> dict[str, Any]:
    table, figures = math.table, math.seats[seat]
    currency, is_exact = table.currency, all(each.is_edge_exact for each in figures.wagers.values())
    return {
        "seat": seat + 1,
        "bets": {name: currency.decimal(units) for name, units in table.seat_bets[seat].items()},
        "strategy": strategy_in_words(table, seat),
        "optimal_strategy": strategy_in_words(table, seat, NamedStrategy.OPTIMAL),
        "play_rate": float(figures.play_rate),
        **exact_data(table, "house_win", currency.exact(figures.house_win), not is_exact),
        **_sampled_win(currency, figures.house_win, figures.sampling_error, not is_exact),
        **({} if figures.is_joint_exact else {"sampled_deals": SIDE_BET_SAMPLE}),
        **_deviation_error(currency.approximate(figures.deviation_error)),
        "standard_deviation": currency.approximate(figures.results.deviation),
        "wagers": wagers_data(math, seat),
        "decisions": [
            {
                "sees": cards_seen(table.definition, number),
                "choices": [
                    {
                        "choice": choice_key(choice),
                        "bet": choice.bet,
                        "times": choice.times,
                        **_count_data(count, table),
                    }
                    for choice, count in counts.items()
                ],
            }
            for number, counts in enumerate(figures.choices)
        ],
        "endings": [
            {"ending": ending, **_count_data(count, table, not table.computed_wagers)}
            for ending, count in figures.endings.items()
        ],
        "distribution": [
            {"net": currency.decimal(net), **_chance_data(chance, not figures.is_joint_exact)}
            for net, chance in figures.results.chances.items()
        ],
    }


def wagers_data(math: TableMath, seat: int) -> dict[str, Any]:
    """The JSON keys of each wager that a seat places."""
    return {name: _wager_data(math, seat, wager) for name, wager in math.seats[seat].wagers.items()}


def _wager_data(math: TableMath, seat: int, wager: WagerMath) -> dict[str, Any]:
    cap, sheet = math.cap if math.table.is_cap_simulated else None, WagerSheet(math.table, seat, wager)
    withheld, cap_error = (cap.gain(wager.wager, [seat]), cap.error(wager.wager, [seat])) if cap else (0, None)
    error, top = wager.sampling_error + (cap_error or 0) / wager.first_bet, sheet.top_award
    deals = SIDE_BET_SAMPLE if wager.is_sampled else cap and cap.sampled_deals
    return {
        "house_edge": float((wager.house_win + withheld) / wager.first_bet),
        **exact_data(math.table, "house_edge", wager.house_edge, not wager.is_edge_exact),
        **({"standard_error": error, "sampled_deals": deals} if wager.is_sampled or error else {}),
        "standard_deviation": wager.standard_deviation,
        "element_of_risk": float((wager.house_win + withheld) / wager.stakes.mean),
        **exact_data(math.table, "element_of_risk", wager.element_of_risk, not wager.is_edge_exact),
        "mean_bet": float(wager.mean_bet),
        "mean_bet_exact": None if wager.is_computed else wager.mean_bet,
        **_deviation_error(wager.deviation_error),
        **exact_data(math.table, "variance", wager.variance, not wager.has_fractions),
        "hit_frequency": float(wager.results.chance_of_winning),
        "return_to_player": float(1 - (wager.house_win + withheld) / wager.stakes.mean),
        "volatility_index": sheet.volatility_index,
        "top_award": top and {"line": top.label, "pays": top.pays, "probability": float(top.probability)},
        "max_liability": None if sheet.max_liability is None else math.table.currency.decimal(sheet.max_liability),
        "outcomes": [
            _row_data(row, row.is_sampled) | _UNCOUNTED if wager.is_computed else _row_data(row, wager.is_sampled)
            for row in wager.rows
        ],
        **(
            {"extra_prizes": [_row_data(row, wager.is_sampled) for row in wager.extra_rows]} if wager.extra_rows else {}
        ),
    }


def _sampled_win(currency: Currency, house_win: Fraction, error: float, is_sampled: bool) -> dict[str, float]:
    estimate = {"house_win": currency.approximate(house_win), "standard_error": currency.approximate(error)}
    return estimate if is_sampled else {}


def _chance_data(chance: Fraction, is_sampled: bool) -> dict[str, Any]:
    error = {"probability_exact": None, "standard_error": error_of_chance(chance)} if is_sampled else {}
    return {"probability": float(chance), "probability_exact": chance, **error}


def _deviation_error(error: float) -> dict[str, float]:
    return {"standard_deviation_error": error} if error else {}


def _count_data(count: Fraction, table: HouseTable, is_counted: bool = True) -> dict[str, Any]:
    data = {"combinations": plain_number(count), **_chance_data(count / table.deals, is_sampled=False)}
    return data if is_counted else data | _UNCOUNTED


def _row_data(row: SheetRow, is_sampled: bool) -> dict[str, Any]:
    return {
        "outcome": row.label,
        "combinations": plain_number(row.combinations),
        **_chance_data(row.probability, is_sampled),
        "payout": float(row.payout),
        "share_of_return": float(row.contribution),
    }
