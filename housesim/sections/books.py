"""A run's ledger and its reconciliation, as JSON keys and as pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from housesim.core.money import Currency
from housesim.core.words import listed
from housesim.document.model import Block, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Status, Table, Term, Tone
from housesim.ledger.book import HOUSE, Ledger
from housesim.ledger.reconciliation import Check, Reconciliation

UNCHECKED_JURISDICTION = "Compliance with the rules of the jurisdiction"
"""How the line starts that a check, where one is included, takes the place of."""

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


@dataclass(frozen=True)
class Books:
    currency: Currency
    accounts: Sequence[Term]
    ledger: Ledger
    reconciliation: Reconciliation

    @property
    def house_win(self) -> int:
        return self.ledger.total(HOUSE)

    @property
    def reconciled(self) -> bool:
        return self.reconciliation.reconciled

    def data(self) -> dict[str, Any]:
        keys = [column.key for column in _CHECK_COLUMNS[:-1]]
        return {
            "reconciled": self.reconciled,
            "accounts": {account: self.currency.decimal(units) for account, units in self.ledger.balances().items()},
            "house_win": self.currency.decimal(self.house_win),
            "checks": [
                {**dict(zip(keys, self._cells(check), strict=True)), "agrees": check.agrees}
                for check in self.reconciliation.checks
            ],
        }

    def verdict(self, headline: str, jurisdiction: str | None) -> Verdict:
        """`headline` if the ledger reconciles, and otherwise that it does not."""
        if not self.reconciled:
            differing = listed(f"{check.subject} ({check.source})" for check in self.reconciliation.failures)
            failure = "The ledger does not reconcile. Do not rely on this run."
            return Verdict(Tone.BAD, failure, [f"It differs in: {differing}."])
        details = [f"All {len(self.reconciliation.checks)} reconciliation checks agree exactly."]
        if jurisdiction:
            details.append(f"{UNCHECKED_JURISDICTION} ({jurisdiction}): not checked.")
        return Verdict(Tone.GOOD, headline, details)

    def ledger_section(self, note: str, in_terminal: bool = True) -> Section:
        ledger, money = self.ledger, self.currency.decimal
        columns = (ledger.debits, ledger.credits, ledger.balances())
        rows: list[tuple[Cell, ...]] = [
            (account, *(money(column[account.name]) for column in columns)) for account in self.accounts
        ]
        total: tuple[Cell, ...] = ("Total", *(money(sum(column.values())) for column in columns))
        return Section("Ledger", [Table("ledger", "", _ACCOUNT_COLUMNS, rows, total, note)], in_terminal)

    def reconciliation_table(self, title: str = "", **scope: Cell) -> Table:
        rows = [(*self._cells(check), _STATUS[check.agrees]) for check in self.reconciliation.checks]
        return Table("reconciliation", title, _CHECK_COLUMNS, rows, scopes=[scope])

    def reconciliation_section(self, method: str) -> Section:
        introduction = f"{method} A hand log, if there is one, is read back from its file. There is no tolerance."
        blocks: list[Block] = [introduction, self.reconciliation_table()]
        return Section("Reconciliation", blocks, in_terminal=not self.reconciled)

    def _cells(self, check: Check) -> tuple[Cell, ...]:
        figures = (check.ledger, check.counted, check.difference)
        return check.subject, check.source, *(map(self.currency.decimal, figures) if check.is_money else figures)
