"""A double-entry ledger in integers, and its reconciliation against figures that were reached without it.

Money only ever moves from one account to another. A trial balance is zero by construction, so it is not a check.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from housesim.core.money import Currency
from housesim.core.words import Labeled

HOUSE = "house"
"""The accounts under this one add up to the house's win."""


@dataclass(frozen=True)
class Transfer:
    """One movement of money: `units` leave the `debit` account and enter the `credit` account.

    A unit is the currency's smallest, such as a cent.
    """

    debit: str
    credit: str
    units: int
    reason: str

    def __post_init__(self) -> None:
        if type(self.units) is not int or self.units < 0:
            raise ValueError(f"a transfer moves a whole, non-negative number of units, not {self.units!r}")
        if self.debit == self.credit:
            raise ValueError(f"a transfer needs two accounts, not {self.debit} twice")


class Ledger:
    """A fixed chart of accounts. A balance is credits less debits: positive where money has gathered."""

    def __init__(self, accounts: Iterable[str]) -> None:
        self.debits = dict.fromkeys(accounts, 0)
        self.credits = dict(self.debits)

    def post(self, transfer: Transfer, times: int = 1) -> None:
        """Post `transfer`, `times` over: a billion equal hands are one multiplication."""
        if type(times) is not int or times < 0:
            raise ValueError(f"a transfer is posted a whole, non-negative number of times, not {times!r}")
        for account in (transfer.debit, transfer.credit):
            if account not in self.debits:
                raise KeyError(f"the ledger has no account {account}")
        self.debits[transfer.debit] += transfer.units * times
        self.credits[transfer.credit] += transfer.units * times

    def balance(self, account: str) -> int:
        """An account's credits less its debits."""
        return self.credits[account] - self.debits[account]

    def balances(self) -> dict[str, int]:
        """The balance of every account, by its name."""
        return {account: self.balance(account) for account in self.debits}

    def total(self, parent: str) -> int:
        """The balance of `parent` and every account under it: `house:ante` covers `house:ante:stakes`."""
        return sum(units for account, units in self.balances().items() if f"{account}:".startswith(f"{parent}:"))


@dataclass(frozen=True)
class Check:
    """One figure, as the ledger has it and as an independent `source` counted it. There is no tolerance."""

    figure: str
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
    """All the checks that a ledger was put through."""

    checks: tuple[Check, ...]

    @property
    def failures(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not check.agrees)

    @property
    def reconciled(self) -> bool:
        """Whether every check agrees. With no checks, it does not pass."""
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
