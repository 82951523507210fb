"""Holds a ledger against figures that were reached without it.

A trial balance is zero by construction, so it is not among the checks.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from housesim.core.money import Currency
from housesim.core.words import Labeled
from housesim.ledger.book import HOUSE, Ledger


@dataclass(frozen=True)
class Check:
    """One figure, as the ledger has it and as `source` has it. There is no tolerance."""

    subject: str
    source: str
    ledger: int
    counted: int
    is_money: bool = True

    @property
    def difference(self) -> int:
        return self.ledger - self.counted

    @property
    def agrees(self) -> bool:
        return self.difference == 0


@dataclass(frozen=True)
class Reconciliation:
    checks: tuple[Check, ...]

    @property
    def failures(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not check.agrees)

    @property
    def reconciled(self) -> bool:
        """Checking nothing is no pass."""
        return bool(self.checks) and not self.failures


@dataclass(frozen=True)
class Books:
    """A run's ledger, with the names of its accounts and the checks that it was put through."""

    currency: Currency
    accounts: Sequence[Labeled]
    ledger: Ledger
    reconciliation: Reconciliation

    @property
    def house_win(self) -> int:
        return self.ledger.total(HOUSE)

    @property
    def reconciled(self) -> bool:
        return self.reconciliation.reconciled
