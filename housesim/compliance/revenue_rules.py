"""The `revenue` section of a rule pack: what counts as gross gaming revenue, and how it is taxed."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Generic, TypeVar

from housesim.compliance.requirement import parse_passage
from housesim.compliance.statement import Statement, read_statement
from housesim.config.keys import Keys
from housesim.core.money import USD, Currency
from housesim.core.numbers import parse_rate
from housesim.core.words import choose_member


class Coupons(StrEnum):
    """Whether the coupons and other promotional credit in a drop box are revenue."""

    COUNTED = "counted"
    DEDUCTED = "deducted"


class Credit(StrEnum):
    """When a marker becomes revenue."""

    WHEN_ISSUED = "when-issued"
    WHEN_REPAID = "when-repaid"


class TournamentLosses(StrEnum):
    """Whether prizes beyond a tournament's entry money reduce the revenue."""

    DEDUCTED = "deducted"
    NOT_DEDUCTED = "not-deducted"


class TaxBase(StrEnum):
    """What a tax is charged on."""

    TABLE_REVENUE = "table-revenue"
    AUTOMATED_TABLES = "automated-tables"
    ALL_GAMING_REVENUE = "all-gaming-revenue"


Choice = TypeVar("Choice", Coupons, Credit, TournamentLosses)


@dataclass(frozen=True)
class Treatment(Generic[Choice]):
    """How a jurisdiction treats one item, and where that is written."""

    choice: Choice
    statement: Statement


@dataclass(frozen=True)
class Bracket:
    """The `rate` on a month's revenue above the bracket before, and up to `top`. The last has no top."""

    top: int | None
    rate: Fraction


@dataclass(frozen=True)
class Tax:
    """One tax or assessment. With a `license_category`, only such a license pays it."""

    name: str
    base: TaxBase
    brackets: Sequence[Bracket]
    license_category: str | None
    statement: Statement

    def on(self, units: int) -> Fraction:
        """The tax on a month's revenue, before rounding."""
        tax, below = Fraction(0), 0
        for bracket in self.brackets:
            top = units if bracket.top is None else min(units, bracket.top)
            tax, below = tax + bracket.rate * max(top - below, 0), max(top, below)
        return tax


@dataclass(frozen=True)
class RevenueRules:
    """What a pack knows of revenue. None, or no taxes, means that it does not know."""

    currency: Currency = USD
    formula: Statement | None = None
    coupons: Treatment[Coupons] | None = None
    credit: Treatment[Credit] | None = None
    tournament_losses: Treatment[TournamentLosses] | None = None
    taxes: Sequence[Tax] = ()
    taxes_leave_out: str | None = None


def read_revenue_rules(keys: Keys, currency: Currency) -> RevenueRules:
    """Read a pack's `revenue` section, noting each mistake in the keys' problems."""
    formula = keys.group("formula")
    rules = RevenueRules(
        currency,
        _read_source(formula) if formula else None,
        _read_treatment(keys.group("coupons"), Coupons),
        _read_treatment(keys.group("credit"), Credit),
        _read_treatment(keys.group("tournament_losses"), TournamentLosses),
        [_read_tax(each, currency) for each in keys.groups("taxes")],
        keys.read("taxes_leave_out", parse_passage),
    )
    keys.reject_unknown_keys()
    return rules


def _read_source(keys: Keys) -> Statement:
    """The statement is the last of a group to be read, so any key left over is unknown."""
    statement = read_statement(keys, needs_source=True)
    keys.reject_blank_keys()
    keys.reject_unknown_keys()
    return statement


def _read_treatment(keys: Keys | None, choices: type[Choice]) -> Treatment[Choice] | None:
    if keys is None:
        return None
    choice = keys.read("treatment", partial(choose_member, choices=choices), next(iter(choices)))
    statement = _read_source(keys)
    return Treatment(choice, statement) if choice else None


def _read_tax(keys: Keys, currency: Currency) -> Tax:
    name = keys.read("name", parse_passage, "Gaming tax") or ""
    base = keys.read("base", partial(choose_member, choices=TaxBase)) or TaxBase.TABLE_REVENUE
    steps = keys.groups("brackets")
    brackets = [
        Bracket(each.read("up_to", currency.parse), each.read("rate", parse_rate, "5%") or Fraction(0))
        for each in steps
    ]
    for each in steps:
        each.reject_unknown_keys()
    rate = keys.read("rate", parse_rate, None if steps else "25%")
    tops = [each.top for each in brackets[:-1] if each.top]
    if steps and rate is not None:
        keys.add_error(keys.node, "this tax has a rate and brackets; keep one")
    elif steps and (len(set(tops)) < len(steps) - 1 or tops != sorted(tops) or brackets[-1].top is not None):
        keys.add_error(steps[0].node, "brackets: give each a higher up_to than the one before, and the last none")
    category = keys.read("license_category", parse_passage)
    return Tax(name, base, brackets or [Bracket(None, rate or Fraction(0))], category, _read_source(keys))
