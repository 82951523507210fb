"""What a shoe game adds to a report: what rounding earns, the edge of insurance, and the effect of a cut card."""

from fractions import Fraction
from typing import Any

from housesim.banked.exact import TableMath
from housesim.banked.shoes.table import ShoeTable
from housesim.banked.simulation import Run
from housesim.document.model import Block, Section
from housesim.document.tables import Column, Kind, Table, sampled, with_error
from housesim.games.blackjack.table import BlackjackTable
from housesim.views.house.report_part import ReportPart

_ROUNDING_COLUMNS = (
    Column("wager", "Wager"),
    Column("house_edge_unrounded", "Edge if paid exactly", Kind.RATE),
    Column("house_edge", "Added by rounding", Kind.RATE),
    Column("house_win", "House win per hand", Kind.NUMBER),
)
_CUT_CARD_COLUMNS = (
    Column("wager", "Wager"),
    Column("fresh_house_edge", "Fresh shoe", Kind.RATE),
    Column("house_edge", "As dealt", Kind.RATE),
    Column("cut_card_effect", "Effect of the cut card", Kind.RATE),
    Column("standard_error", "Standard error", Kind.RATE),
)


def shoe_part(math: TableMath) -> ReportPart:
    """The JSON keys and the sections on rounding and on insurance. Empty for any other game."""
    table, data, sections = math.table, dict[str, Any](), list[Section]()
    if not isinstance(table, ShoeTable):
        return ReportPart({}, [], [])
    if rows := _rounding(math, table):
        keys = [column.key for column in _ROUNDING_COLUMNS[1:]]
        data["rounding"] = {wager.name: dict(zip(keys, map(float, figures), strict=True)) for wager, *figures in rows}
        note = f"At the seats' own bets, with payouts rounded to {table.currency.format(table.rules.rounded_to)}."
        blocks: list[Block] = [Table("rounding", "", _ROUNDING_COLUMNS, rows, note=note)]
        sections.append(Section("What rounding earns", blocks))
    if isinstance(table, BlackjackTable):
        edge = table.drawing.insurance_edge
        data["insurance"] = {"house_edge": float(edge), "house_edge_exact": edge}
        words = (
            f"Insurance has a house edge of {Kind.RATE.show(edge)} (exactly {edge}), where only the ace has been seen."
        )
        sections.append(Section("Insurance", [words]))
    return ReportPart(data, [], sections)


def _rounding(math: TableMath, table: ShoeTable) -> list[tuple[Any, ...]]:
    """A row for each wager whose mean result the rounding of payouts changes."""
    exact, factor = table.with_exact_pays()
    rounded = table.with_rules(table.rules.without_cap) if table.payout_cap is not None else table
    winnings = (
        [[each.paid for each in payouts] for seat in one.settlements for payouts in seat] for one in (rounded, exact)
    )
    if all([units * factor for units in own] == other for own, other in zip(*winnings, strict=True)):
        return []
    before, after, rows = TableMath(exact), math if rounded is table else TableMath(rounded), []
    for wager in table.placed_wagers:
        unrounded, figures = before.wagers[wager].house_edge, after.wagers[wager]
        if gain := Fraction(figures.house_edge - unrounded):
            rows.append((wager, unrounded, gain, table.currency.exact(gain * figures.first_bets)))
    return rows


def cut_card_sections(run: Run) -> list[Section]:
    """The section on how far a cut card moved each edge in a run. Empty if every round had a fresh shoe."""
    rows = [
        (
            wager,
            each.exact.house_edge,
            sampled(each.house_edge, each.standard_error, False),
            *with_error(each.error, each.standard_error),
        )
        for wager, each in run.estimates.items()
        if each.has_cut_card
    ]
    note = (
        "An effect within two standard errors of zero may be chance; deal more hands to measure it. "
        "The standard error takes the rounds of a shoe as independent."
    )
    return [Section("The cut card", [Table("cut_card", "", _CUT_CARD_COLUMNS, rows, note=note)])] * bool(rows)
