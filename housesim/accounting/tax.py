"""The tax on a month's table revenue. Where it depends on something that was not given, it is not checked."""

from collections.abc import Sequence
from dataclasses import dataclass

from housesim.accounting.gross_revenue import GrossRevenue, is_named
from housesim.compliance.revenue_rules import RevenueRules, Tax, TaxBase
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.money import Rounding
from housesim.core.words import listed, quoted, squash


@dataclass(frozen=True)
class Licensee:
    """What a tax may depend on that no record shows. None means that it was not given."""

    category: str | None = None
    other_revenue: str | None = None
    """The month's gaming revenue from slots and all else that is no table game, as it was written."""
    automated_tables: Sequence[str] = ()


@dataclass(frozen=True)
class TaxLine:
    """One tax, the table revenue that it is charged on, and its amount."""

    tax: Tax
    base: int
    amount: int


@dataclass(frozen=True)
class TaxDue:
    """The month's tax, line by line, or why it is not checked."""

    taxes: Sequence[Tax]
    """Those of the pack that apply, or may."""
    lines: Sequence[TaxLine] = ()
    why_not_checked: str | None = None
    notes: Sequence[str] = ()

    @property
    def amount(self) -> int | None:
        return None if self.why_not_checked else sum(each.amount for each in self.lines)


def check_licensee(licensee: Licensee, rules: RevenueRules, problems: Problems) -> None:
    """Note each fact that is given in a form that cannot be read, or that no tax of the pack depends on."""
    categories, bases = _categories(rules), {each.base for each in rules.taxes}
    for name, given, is_used in (
        ("license-category", licensee.category, categories),
        ("other-revenue", licensee.other_revenue, TaxBase.ALL_GAMING_REVENUE in bases),
        ("automated-table", licensee.automated_tables or None, TaxBase.AUTOMATED_TABLES in bases),
    ):
        if given is not None and not is_used:
            problems.add(Problem(f"{name}: no tax of the jurisdiction's rule pack depends on it; leave it out"))
    if categories and licensee.category is not None and squash(licensee.category) not in map(squash, categories):
        advice = f"write {listed(categories, 'or')}"
        problems.add(Problem(f"license-category: {quoted(licensee.category)} is not in the rule pack; {advice}"))
    if licensee.other_revenue is not None:
        problems.parse("other-revenue", rules.currency.parse, licensee.other_revenue)


def _categories(rules: RevenueRules) -> list[str]:
    return list(dict.fromkeys(each.license_category for each in rules.taxes if each.license_category))


def tax_due(revenue: GrossRevenue, rules: RevenueRules, place: str | None, licensee: Licensee) -> TaxDue:
    """Each tax on the month's revenue, to the nearest unit. Raises InputError for a table that is not in it."""
    for name in (each for each in licensee.automated_tables if not any(is_named(x, [each]) for x in revenue.lines)):
        raise InputError(f"automated-table: the month has no table or game called {quoted(name)}")
    own = squash(licensee.category or "")
    taxes = [x for x in rules.taxes if not (own and x.license_category) or squash(x.license_category) == own]
    automated = sum(line.amount for line in revenue.lines if is_named(line, licensee.automated_tables))
    if why := _obstacle(revenue, rules, place, licensee, automated):
        return TaxDue(taxes, why_not_checked=why)
    other = 0 if licensee.other_revenue is None else rules.currency.parse(licensee.other_revenue)
    lines, notes = [], []
    for tax in taxes:
        base = automated if tax.base is TaxBase.AUTOMATED_TABLES else revenue.total
        below = other if tax.base is TaxBase.ALL_GAMING_REVENUE else 0
        with_tables, without = (Rounding.NEAREST.apply(tax.on(units), 1) for units in (below + base, below))
        lines.append(TaxLine(tax, base, with_tables - without))
        if below:
            money = rules.currency.format
            whole = f"With the other revenue of {money(below)}, the {tax.name.lower()} is {money(with_tables)}"
            notes.append(f"{whole}. The tax here is what the table games add to it.")
        if tax.base is TaxBase.AUTOMATED_TABLES and not licensee.automated_tables:
            notes.append("No table is taken to be fully automated. Name each that is with --automated-table.")
    notes += [f"The tax leaves out {rules.taxes_leave_out}."] if rules.taxes_leave_out else []
    notes += ["The tax is on the revenue as recorded, which has not passed its audit."] * (revenue.status != "pass")
    return TaxDue(taxes, lines, notes=notes)


def _obstacle(
    revenue: GrossRevenue, rules: RevenueRules, place: str | None, licensee: Licensee, automated: int
) -> str | None:
    on_all = any(each.base is TaxBase.ALL_GAMING_REVENUE for each in rules.taxes)
    categories = listed(_categories(rules), "or") if _categories(rules) else ""
    obstacles = {
        "no jurisdiction was named": place is None,
        f"the rule pack for {place} has no tax rates": not rules.taxes,
        f"the rule pack's currency is {rules.currency.code}": rules.currency != revenue.books.currency,
        f"the rate depends on the license; add --license-category {categories}": categories and not licensee.category,
        "the rate depends on all gaming revenue; add --other-revenue with that of slots and the rest": (
            on_all and licensee.other_revenue is None
        ),
        f"it depends on the {listed(revenue.unsettled or [''])}, which the revenue leaves open": revenue.unsettled,
        "the month has a loss, and no rule is known for carrying one forward": min(revenue.total, automated) < 0,
    }
    return next((words for words, stands in obstacles.items() if stands), None)
