"""The answer to `settle`: one hand, line by line."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from housesim.banked.table import AnyTable, GivenHand, Line, net_of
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
    currency = table.currency
    lines = table.settle(hand.outcome, hand.bets)
    staked, returned, net = sum(line.staked for line in lines), sum(line.paid for line in lines), net_of(lines)
    rows: list[tuple[Cell, ...]] = [(line.spot, line.reason, *_amounts(line, currency).values()) for line in lines]
    totals = [currency.decimal(sum(getattr(line, column.key) for line in lines)) for column in _MONEY_COLUMNS]
    result = f"{'wins' if net > 0 else 'loses'} {currency.format(abs(net))}" if net else "breaks even"
    blocks = (
        Facts("", {label.capitalize(): text for label, text in hand.facts.items()}),
        Table("lines", "", _COLUMNS, rows, total=("Total", None, *totals), scopes=[scope]),
        f"The player stakes {currency.format(staked)}, is handed {currency.format(returned)} and {result}.",
    )
    data = {
        "staked": currency.decimal(staked),
        "returned": currency.decimal(returned),
        "net": currency.decimal(net),
        "lines": [
            {"wager": line.spot.name, "reason": line.reason, "returned": currency.decimal(line.paid)}
            | _amounts(line, currency)
            for line in lines
        ],
    }
    return data, blocks


def _amounts(line: Line, currency: Currency) -> dict[str, Decimal]:
    return {column.key: currency.decimal(getattr(line, column.key)) for column in _MONEY_COLUMNS}
