"""A run's ledger and its reconciliation, as JSON keys and as pages."""

from typing import Any

from housesim.core.money import Currency
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.ledger import Books, Check

_ACCOUNT_COLUMNS = (
    Column("account", "Account"),
    Column("debits", "Debits (out)", Kind.MONEY),
    Column("credits", "Credits (in)", Kind.MONEY),
    Column("balance", "Balance", Kind.MONEY),
)
_CHECK_COLUMNS = (
    Column("check", "Figure"),
    Column("source", "Checked against"),
    Column("ledger", "Ledger", Kind.COUNT),
    Column("counted", "Counted", Kind.COUNT),
    Column("difference", "Difference", Kind.COUNT),
    Column("status", "Status"),
)
_STATUS = {True: Status("agrees", "Agrees", Tone.GOOD), False: Status("differs", "Differs", Tone.BAD)}


def ledger_data(books: Books) -> dict[str, Any]:
    """The JSON of a run's ledger: each account's balance, and each check."""
    keys, money = [column.key for column in _CHECK_COLUMNS[:-1]], books.currency.decimal
    return {
        "reconciled": books.reconciled,
        "accounts": {account: money(units) for account, units in books.ledger.balances().items()},
        "house_win": money(books.house_win),
        "checks": [
            {**dict(zip(keys, _cells(check, books.currency), strict=True)), "agrees": check.agrees}
            for check in books.reconciliation.checks
        ],
    }


def ledger_table(books: Books, note: str) -> Table:
    """Each account's debits, credits and balance."""
    ledger, money = books.ledger, books.currency.decimal
    columns = (ledger.debits, ledger.credits, ledger.balances())
    rows: list[tuple[Cell, ...]] = [
        (account, *(money(column[account.name]) for column in columns)) for account in books.accounts
    ]
    total: tuple[Cell, ...] = ("Total", *(money(sum(column.values())) for column in columns))
    return Table("ledger", "", _ACCOUNT_COLUMNS, rows, total, note)


def reconciliation_table(books: Books, title: str = "", **scope: Cell) -> Table:
    """Each of the ledger's figures beside the same figure counted another way."""
    rows = [(*_cells(check, books.currency), _STATUS[check.agrees]) for check in books.reconciliation.checks]
    return Table("reconciliation", title, _CHECK_COLUMNS, rows, scopes=[scope])


def _cells(check: Check, currency: Currency) -> tuple[Cell, ...]:
    figures = (check.ledger, check.counted, check.difference)
    return check.figure, check.source, *(map(currency.decimal, figures) if check.is_money else figures)
