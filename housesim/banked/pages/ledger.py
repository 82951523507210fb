"""The ledger and its reconciliation."""

from typing import Any

from housesim.banked.accounts import chart_of_accounts
from housesim.banked.simulation import Run
from housesim.core.money import Currency
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone
from housesim.ledger.reconciliation import Check

_ACCOUNT_COLUMNS = (
    Column("account", "Account"),
    Column("debits", "Debits (out)", Kind.MONEY),
    Column("credits", "Credits (in)", Kind.MONEY),
    Column("balance", "Balance", Kind.MONEY),
)
_CHECK_COLUMNS = (
    Column("check", "Figure"),
    Column("source", "Held against"),
    Column("ledger", "Ledger", Kind.COUNT),
    Column("counted", "Counted", Kind.COUNT),
    Column("difference", "Difference", Kind.COUNT),
    Column("status", "Status"),
)
_STATUS = {True: Status("agrees", "Agrees", Tone.GOOD), False: Status("differs", "Differs", Tone.BAD)}


def ledger_data(run: Run) -> dict[str, Any]:
    currency = run.table.currency
    keys = [column.key for column in _CHECK_COLUMNS[:-1]]
    return {
        "reconciled": run.reconciliation.reconciled,
        "accounts": {account: currency.decimal(units) for account, units in run.ledger.balances().items()},
        "house_win": currency.decimal(run.house_win),
        "checks": [
            {**dict(zip(keys, _check_cells(check, currency), strict=True)), "agrees": check.agrees}
            for check in run.reconciliation.checks
        ],
    }


def ledger_section(run: Run) -> Section:
    ledger, money = run.ledger, run.table.currency.decimal
    totals = (sum(ledger.debits.values()), sum(ledger.credits.values()), sum(ledger.balances().values()))
    accounts = Table(
        "ledger",
        "",
        _ACCOUNT_COLUMNS,
        [
            (
                account,
                *map(money, (ledger.debits[account.name], ledger.credits[account.name], ledger.balance(account.name))),
            )
            for account in chart_of_accounts(run.table)
        ],
        total=("Total", *map(money, totals)),
        note=f"All but the players' accounts add up to the house win, {run.table.currency.format(run.house_win)}.",
    )
    return Section("Ledger", [accounts])


def reconciliation_table(run: Run, title: str = "", **scope: Cell) -> Table:
    rows = [(*_check_cells(check, run.table.currency), _STATUS[check.agrees]) for check in run.reconciliation.checks]
    return Table("reconciliation", title, _CHECK_COLUMNS, rows, scopes=[scope])


def reconciliation_section(run: Run) -> Section:
    introduction = (
        "The ledger is posted from the number of hands that ended in each outcome. The chip count is kept apart from "
        "it, hand by hand, as chips move between the stacks and the tray. A hand log, if there is one, is read back "
        "from its file. There is no tolerance."
    )
    blocks: list[Block] = [introduction, reconciliation_table(run)]
    return Section("Reconciliation", blocks, in_terminal=not run.reconciliation.reconciled)


def _check_cells(check: Check, currency: Currency) -> tuple[Cell, ...]:
    figures = (check.ledger, check.counted, check.difference)
    return check.subject, check.source, *(map(currency.decimal, figures) if check.is_money else figures)
