"""The answer to `settle`: one hand, line by line."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from housesim.banked.table import AnyTable, GivenHand
from housesim.banked.wagers import Line, net_of
from housesim.core.errors import Problem
from housesim.core.money import Currency
from housesim.document.model import Answer, Block, Document, Facts, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.sections.heading import identity_data

_MONEY_COLUMNS = (
    Column("staked", "Staked", Kind.MONEY),
    Column("stake_returned", "Stake back", Kind.MONEY),
    Column("winnings", "Winnings", Kind.MONEY),
    Column("net", "Net", Kind.MONEY),
)
_COLUMNS = (Column("wager", "Wager"), Column("reason", "Result"), *_MONEY_COLUMNS)


def settle_answer(table: AnyTable, hand: GivenHand[Any]) -> Answer:
    data, blocks = settlement(table, hand)
    document = Document("Settlement", table.settings.name, "", [Section("", blocks)])
    return Answer({**identity_data(table.settings), **data}, document, warnings=list(map(Problem, hand.warnings)))


def settlement(table: AnyTable, hand: GivenHand[Any], **scope: Cell) -> tuple[dict[str, Any], Sequence[Block]]:
    money = table.currency.format
    lines = table.settle(hand.outcome, hand.bets)
    staked, returned, net = sum(line.staked for line in lines), sum(line.paid for line in lines), net_of(lines)
    result = f"{'wins' if net > 0 else 'loses'} {money(abs(net))}" if net else "breaks even"
    data, settled = settled_lines(lines, table.currency, **scope)
    facts = Facts("", {label.capitalize(): text for label, text in hand.facts.items()})
    return data, (facts, settled, f"The player stakes {money(staked)}, is handed {money(returned)} and {result}.")


def settled_lines(lines: Sequence[Line], currency: Currency, **scope: Cell) -> tuple[dict[str, Any], Table]:
    rows: list[tuple[Cell, ...]] = [(line.spot, line.reason, *_amounts(line, currency).values()) for line in lines]
    totals = [currency.decimal(sum(getattr(line, column.key) for line in lines)) for column in _MONEY_COLUMNS]
    data = {
        "staked": currency.decimal(sum(line.staked for line in lines)),
        "returned": currency.decimal(sum(line.paid for line in lines)),
        "net": currency.decimal(net_of(lines)),
        "lines": [
            {"wager": line.spot.name, "reason": line.reason, "returned": currency.decimal(line.paid)}
            | _amounts(line, currency)
            for line in lines
        ],
    }
    return data, Table("lines", "", _COLUMNS, rows, total=("Total", None, *totals), scopes=[scope])


def _amounts(line: Line, currency: Currency) -> dict[str, Decimal]:
    return {column.key: currency.decimal(getattr(line, column.key)) for column in _MONEY_COLUMNS}
