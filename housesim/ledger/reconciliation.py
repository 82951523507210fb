"""Holds a ledger against figures that were reached without it.

A trial balance is zero by construction, so it is not among the checks.
"""

from dataclasses import dataclass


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
