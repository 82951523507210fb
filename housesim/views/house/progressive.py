"""The progressive's own figures: its cycle, its edge at a given meter, and the meter at which it breaks even."""

from collections.abc import Mapping
from fractions import Fraction
from math import ceil
from typing import Any

from housesim.banked.exact import SeatMath, WagerMath
from housesim.banked.progressive import MeterEdges, Progressive
from housesim.banked.rules import Meter
from housesim.banked.table import HouseTable
from housesim.core.money import Currency
from housesim.core.words import listed, sentence_case
from housesim.document.model import Block, Facts, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.engine.chunks import CHUNK_HANDS
from housesim.views.house.report_part import ReportPart
from housesim.views.house.seats import alike_seats, grouped, seats_label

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
_SEAT_ORDER = (
    "Several seats can win {meters} in one deal. They are paid in seat order, each from what the one before left, so "
    "these figures are not exact for any one seat. The long-run edge is the mean over the seats, from which one seat's "
    "may be up to {gain} lower or {loss} higher. The edge at a given meter and the break-even meter hold for the seat "
    "that is paid first."
)
_OTHER_METERS = " A break-even meter takes the other meters at their readings, or else at their seeds."


def progressive_part(table: HouseTable) -> ReportPart:
    """The JSON keys, section and warnings on a table's progressive. All are empty if no seat bets it."""
    if (progressive := table.progressive) is None:
        return ReportPart({}, [], [])
    meters = [meter for meter in progressive.meter.meters if progressive.deals_per_winner(meter)]
    if not meters:
        return ReportPart({"progressive": None}, [], [Section("Progressive", ["No seat can win the meter."])])
    wagers = {
        seats[0]: SeatMath(table, seats[0]).wagers[progressive.bet.name]
        for seats in alike_seats(table)
        if seats[0] in progressive.seats
    }
    by_seat = {seat: wagers[seats[0]] for seats in alike_seats(table) for seat in seats if seats[0] in wagers}
    parts = [_meter_part(table, progressive, meter, dict(sorted(by_seat.items()))) for meter in meters]
    fixed = progressive.fixed_return(progressive.seats[0], by_seat[progressive.seats[0]].results.mean)
    is_sampled = any(each.is_sampled for each in wagers.values())
    data = {
        **parts[0][0],
        "fixed_return": float(fixed),
        "fixed_return_exact": None if is_sampled else fixed,
        "tables": progressive.meter.tables,
        "meters": [{"name": meter.name or None, **own} for meter, (own, _) in zip(meters, parts, strict=True)],
    }
    returned = f"The prizes that do not come from a meter return {Kind.RATE.show(fixed)} of the bet, without envy."
    gain, loss = map(Kind.RATE.show, progressive.worth_of_seat_order)
    contested = listed((each.in_words for each in progressive.contested_meters), "or")
    blocks = [
        returned,
        *[_SEAT_ORDER.format(meters=contested, gain=gain, loss=loss)] * bool(contested),
        *(block for _, own in parts for block in own),
        _HOW_IT_IS_COUNTED + _OTHER_METERS * bool(meters[1:]),
    ]
    readings = listed(table.currency.format(each.reading) for each in meters if each.reading is not None)
    warnings = [
        f"{progressive.bet.label} favors the player at a meter of {readings}, "
        f"with a house edge of {Kind.RATE.show(edge)}"
        for edge in dict.fromkeys(each["house_edge_at_meter"] for each in parts[0][0]["seats"])
        if edge is not None and edge < 0
    ]
    return ReportPart({"progressive": data}, [], [Section("Progressive", blocks)], warnings)


def seat_order_note(table: HouseTable) -> str:
    """A sentence to add wherever a progressive's edge is called exact, if seat order can matter to it."""
    if not (table.progressive and table.progressive.contested_meters):
        return ""
    return (
        f" The edge of {table.progressive.bet.label} is the mean over the seats, and is not exact for any one of "
        "them: several can win a meter in one deal."
    )


def _meter_part(
    table: HouseTable, progressive: Progressive, meter: Meter, wagers: Mapping[int, WagerMath]
) -> tuple[dict[str, Any], list[Block]]:
    currency, cycle, per_winner = table.currency, progressive.cycle(meter), progressive.deals_per_winner(meter)
    assert per_winner is not None
    deals, mean = cycle or (per_winner, meter.seed + progressive.mean_growth(meter))
    is_sampled = any(each.is_sampled for each in wagers.values())
    edges = {seat: progressive.edges(seat, meter, wager.house_edge) for seat, wager in wagers.items()}
    figures = {seat: _seat_figures(each, currency) for seat, each in edges.items()}
    has_reading = any(each.reading is not None for each in progressive.meter.meters)
    columns = [column for column in _COLUMNS if has_reading or column.key != "house_edge_at_meter"]
    rows: list[tuple[Cell, ...]] = [
        (seats_label(seats), *(figures[seats[0]][column.key] for column in columns[1:]))
        for seats in grouped(figures, lambda seat: tuple(figures[seat].values()))
    ]
    linked = f" of this table, at one of the {progressive.meter.tables:,}" * (progressive.meter.tables > 1)
    won, when = "is won", "when won"
    if cycle is None:
        won, when, linked = "has a winner", "over all its winners", f"{linked}, counting each of a deal's winners"
    facts = {
        f"{sentence_case(meter.in_words)} {won}": f"Once in {Kind.COUNT.show(deals)} deals{linked}",
        f"Mean meter {when}": currency.format(round(mean)),
        **({} if meter.reading is None else {"Meter given": currency.format(meter.reading)}),
    }
    data = {
        "deals_per_jackpot": float(deals) if cycle else None,
        "mean_meter_exact": currency.exact(mean) if cycle and not is_sampled else None,
        **({"deals_per_winner": float(per_winner)} if meter in progressive.contested_meters else {}),
        "seats": [
            {"seat": seat + 1, **_as_data(each, is_sampled)}
            | {
                "break_even_meter_exact": None
                if is_sampled or not (even := edges[seat].break_even)
                else currency.exact(even)
            }
            | {f"{key}_exact": None for key in _moved_by_seat_order(progressive, seat) if each[key] is not None}
            for seat, each in figures.items()
        ],
    }
    scopes: list[dict[str, Cell]] = [{"meter": meter.name} if len(progressive.meter.meters) > 1 else {}]
    return data, [Facts("", facts), Table("progressive", "", columns, rows, scopes=scopes)]


def _moved_by_seat_order(progressive: Progressive, seat: int) -> list[str]:
    """The keys of a seat's figures that are not exact. The seat that is paid first gets the meter as it reads."""
    at_a_reading = ["house_edge_at_meter", "break_even_meter"] * (seat != progressive.seats[0])
    return ["house_edge", *at_a_reading] * bool(progressive.contested_meters)


def _seat_figures(edges: MeterEdges, currency: Currency) -> dict[str, Cell]:
    return {
        "house_edge": edges.long_run,
        "house_edge_at_seed": edges.at_seed,
        "house_edge_at_meter": edges.at_reading,
        "break_even_meter": None if edges.break_even is None else currency.decimal(ceil(edges.break_even)),
    }


def _as_data(figures: dict[str, Cell], is_sampled: bool) -> dict[str, Any]:
    exact = {key: value for key, value in figures.items() if isinstance(value, Fraction)}
    return (
        figures
        | {key: float(value) for key, value in exact.items()}
        | {f"{key}_exact": None if is_sampled else exact[key] for key in exact}
    )
