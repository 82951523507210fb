"""The progressive's own figures: its cycle, its edge at a given meter, and the meter at which it breaks even."""

from fractions import Fraction
from math import ceil
from typing import Any

from housesim.banked.exact import SeatMath
from housesim.banked.progressive import Progressive
from housesim.banked.table import HouseTable
from housesim.document.model import Facts, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.chunks import CHUNK_HANDS
from housesim.views.house.report_part import ReportPart
from housesim.views.house.seats import grouped, seats_label

_COLUMNS = (
    Column("seats", "Seats"),
    Column("house_edge", "Edge in the long run", Kind.RATE),
    Column("house_edge_at_seed", "Edge at the seed", Kind.RATE),
    Column("house_edge_at_meter", "Edge at the meter given", Kind.RATE),
    Column("break_even_meter", "Break-even meter", Kind.MONEY),
)
_HOW_IT_IS_COUNTED = (
    "The long-run edge, which the other pages give, counts all that is added to the meter as paid to players. Hit "
    "frequency, standard deviation and a seat's results take the meter at its seed, and leave out envy prizes. "
    f"A simulation starts the meter at its seed every {CHUNK_HANDS:,} deals, and what was on it stays in the fund."
)


def progressive_part(table: HouseTable) -> ReportPart:
    """The JSON keys, section and warnings on a table's progressive. All are empty if no seat bets it."""
    if (progressive := table.progressive) is None:
        return ReportPart({}, [], [])
    currency, rules, cycle = table.currency, progressive.meter, progressive.deals_per_jackpot
    if cycle is None:
        return ReportPart({"progressive": None}, [], [Section("Progressive", ["No seat can win the meter."])])
    mean_meter = rules.seed + progressive.mean_growth
    figures = {seat: _seat_figures(table, progressive, seat) for seat in progressive.seats}
    columns = [column for column in _COLUMNS if rules.reading is not None or column.key != "house_edge_at_meter"]
    rows: list[tuple[Cell, ...]] = [
        (seats_label(seats), *(figures[seats[0]][column.key] for column in columns[1:]))
        for seats in grouped(figures, lambda seat: tuple(figures[seat].values()))
    ]
    facts = {
        "The meter is won": f"Once in {Kind.COUNT.show(cycle)} deals",
        "Mean meter when won": currency.format(round(mean_meter)),
        **({} if rules.reading is None else {"Meter given": currency.format(rules.reading)}),
    }
    is_sampled = any(each.name == progressive.bet.name for seat in table.seats for each in table.sampled_wagers(seat))
    data = {
        "deals_per_jackpot": float(cycle),
        "mean_meter_exact": None if is_sampled else currency.exact(mean_meter),
        "seats": [{"seat": seat + 1, **_as_data(each, is_sampled)} for seat, each in figures.items()],
    }
    blocks = (Facts("", facts), Table("progressive", "", columns, rows, note=_HOW_IT_IS_COUNTED))
    warnings = [
        f"{progressive.bet.label} favors the player at a meter of {currency.format(rules.reading or 0)}, "
        f"with a house edge of {Kind.RATE.show(edge)}"
        for edge in dict.fromkeys(each["house_edge_at_meter"] for each in figures.values())
        if isinstance(edge, Fraction) and edge < 0
    ]
    return ReportPart({"progressive": data}, [], [Section("Progressive", blocks)], warnings)


def _seat_figures(table: HouseTable, progressive: Progressive, seat: int) -> dict[str, Cell]:
    rules, wager = progressive.meter, SeatMath(table, seat).wagers[progressive.bet.name]
    # Each unit on the meter takes this much off the edge.
    slope = progressive.mean_share(seat) / wager.first_bet
    at_seed = wager.house_edge + slope * progressive.mean_growth
    return {
        "house_edge": wager.house_edge,
        "house_edge_at_seed": at_seed,
        "house_edge_at_meter": None if rules.reading is None else at_seed - slope * (rules.reading - rules.seed),
        "break_even_meter": table.currency.decimal(ceil(rules.seed + at_seed / slope)) if slope else None,
    }


def _as_data(figures: dict[str, Cell], is_sampled: bool) -> dict[str, Any]:
    exact = {key: value for key, value in figures.items() if isinstance(value, Fraction)}
    return (
        figures
        | {key: float(value) for key, value in exact.items()}
        | {f"{key}_exact": None if is_sampled else exact[key] for key in exact}
    )
